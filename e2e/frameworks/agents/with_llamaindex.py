import desk
from llama_index.core.agent.workflow import AgentWorkflow, FunctionAgent, ReActAgent
from llama_index.llms.openai import OpenAI
from llama_index.tools.mcp import BasicMCPClient, McpToolSpec

llm = OpenAI(model=desk.MODEL)


async def all_tools():
    tools = [desk.get_order]
    for client in BasicMCPClient(desk.PARCELS_URL), BasicMCPClient(desk.WEATHER_COMMAND, args=desk.WEATHER_ARGS):
        tools += await McpToolSpec(client).to_tool_list_async()
    return tools


async def function_agent():
    return await FunctionAgent(llm=llm, tools=await all_tools(), system_prompt=desk.INSTRUCTIONS).run(desk.QUESTION)


async def react():
    return await ReActAgent(llm=llm, tools=await all_tools()).run(desk.QUESTION)


async def handoff():
    front = FunctionAgent(name="front", description="Greets.", llm=llm, system_prompt=desk.INSTRUCTIONS)
    clerk = FunctionAgent(name="clerk", description="Looks orders up.", llm=llm, tools=[desk.get_order])
    return await AgentWorkflow([front, clerk], root_agent="front").run(desk.QUESTION)


desk.main(function_agent, react, handoff)
