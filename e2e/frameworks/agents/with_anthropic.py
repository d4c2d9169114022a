import desk
from anthropic import AsyncAnthropic, beta_async_tool
from anthropic.lib.tools.mcp import async_mcp_tool
from mcp import Client, StdioServerParameters


@beta_async_tool
async def get_order(order_id: str) -> str:
    """Look up an order."""
    return desk.get_order(order_id)


async def tool_runner():
    stdio = StdioServerParameters(command=desk.WEATHER_COMMAND, args=desk.WEATHER_ARGS)
    async with Client(desk.PARCELS_URL) as parcels, Client(stdio) as weather:
        tools = [get_order]
        for server in parcels, weather:
            tools += [async_mcp_tool(tool, server.session) for tool in (await server.list_tools()).tools]
        runner = AsyncAnthropic().beta.messages.tool_runner(
            model="claude-haiku-4-5",
            max_tokens=1024,
            system=desk.INSTRUCTIONS,
            messages=[{"role": "user", "content": desk.QUESTION}],
            tools=tools,
            stream=True,
        )
        return (await runner.until_done()).content[0].text


desk.main(tool_runner)
