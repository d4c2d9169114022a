import desk
from agents import Agent, Runner, function_tool
from agents.mcp import MCPServerStdio, MCPServerStreamableHttp

get_order = function_tool(desk.get_order)
clerk = Agent(name="clerk", instructions="You look orders up.", model=desk.MODEL, tools=[get_order])
front = Agent(name="front", instructions=desk.INSTRUCTIONS, model=desk.MODEL)


async def tools():
    stdio = {"command": desk.WEATHER_COMMAND, "args": desk.WEATHER_ARGS}
    async with (
        MCPServerStreamableHttp({"url": desk.PARCELS_URL}, client_session_timeout_seconds=60) as parcels,
        MCPServerStdio(stdio, client_session_timeout_seconds=60) as weather,
    ):
        agent = front.clone(tools=[get_order], mcp_servers=[parcels, weather])
        result = Runner.run_streamed(agent, desk.QUESTION, auto_previous_response_id=True)
        async for _ in result.stream_events():
            pass
        return result.final_output


def handoff():
    return Runner.run_sync(front.clone(handoffs=[clerk]), desk.QUESTION).final_output


desk.main(tools, handoff)
