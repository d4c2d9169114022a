import desk
from autogen_agentchat.agents import AssistantAgent
from autogen_agentchat.conditions import TextMessageTermination
from autogen_agentchat.teams import Swarm
from autogen_ext.models.openai import OpenAIChatCompletionClient
from autogen_ext.tools.mcp import StdioServerParams, StreamableHttpServerParams, mcp_server_tools


def assistant(name, **options):
    return AssistantAgent(name, OpenAIChatCompletionClient(model=desk.MODEL), max_tool_iterations=10, **options)


async def tools():
    stdio = StdioServerParams(command=desk.WEATHER_COMMAND, args=desk.WEATHER_ARGS, read_timeout_seconds=60)
    remote = await mcp_server_tools(StreamableHttpServerParams(url=desk.PARCELS_URL)) + await mcp_server_tools(stdio)
    agent = assistant("front", system_message=desk.INSTRUCTIONS, tools=[desk.get_order, *remote])
    return (await agent.run(task=desk.QUESTION)).messages[-1].content


async def swarm():
    front = assistant("front", system_message=desk.INSTRUCTIONS, handoffs=["clerk"])
    clerk = assistant("clerk", system_message="You look orders up.", tools=[desk.get_order])
    team = Swarm([front, clerk], termination_condition=TextMessageTermination("clerk"))
    return (await team.run(task=desk.QUESTION)).messages[-1].content


desk.main(tools, swarm)
