import desk
from mcp import StdioServerParameters
from smolagents import CodeAgent, MCPClient, OpenAIModel, ToolCallingAgent, tool

options = {"model": OpenAIModel(desk.MODEL), "verbosity_level": -1}
get_order = tool(desk.get_order)


def run(kind):
    stdio = StdioServerParameters(command=desk.WEATHER_COMMAND, args=desk.WEATHER_ARGS)
    with MCPClient(
        [{"url": desk.PARCELS_URL, "transport": "streamable-http"}, stdio], structured_output=False
    ) as remote:
        return kind([get_order, *remote], **options).run(desk.QUESTION)


def tool_calling():
    return run(ToolCallingAgent)


def code():
    return run(CodeAgent)


def managed():
    clerk = ToolCallingAgent([get_order], name="ask_clerk", description="Looks orders up.", **options)
    return ToolCallingAgent([], managed_agents=[clerk], **options).run(desk.QUESTION)


desk.main(tool_calling, code, managed)
