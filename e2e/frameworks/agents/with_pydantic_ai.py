import desk
from fastmcp.client.transports import StdioTransport
from pydantic import BaseModel
from pydantic_ai import Agent, ModelRetry
from pydantic_ai.mcp import MCPToolset


def get_order(order_id: str) -> str:
    """Look up an order."""
    try:
        return desk.get_order(order_id)
    except TimeoutError as error:
        raise ModelRetry(str(error)) from error


async def tools():
    toolsets = [
        MCPToolset(desk.PARCELS_URL).prefixed("parcels"),
        MCPToolset(StdioTransport(desk.WEATHER_COMMAND, desk.WEATHER_ARGS, keep_alive=False), init_timeout=60),
    ]
    agent = Agent(f"openai-chat:{desk.MODEL}", instructions=desk.INSTRUCTIONS, tools=[get_order], toolsets=toolsets)
    return (await agent.run(desk.QUESTION)).output


class Answer(BaseModel):
    answer: str


def typed_output():
    agent = Agent("anthropic:claude-haiku-4-5", instructions=desk.INSTRUCTIONS, tools=[get_order], output_type=Answer)
    return agent.run_sync(desk.QUESTION).output.answer


desk.main(tools, typed_output)
