import desk
from langchain.agents import create_agent
from langchain.agents.middleware import SummarizationMiddleware, ToolRetryMiddleware
from langchain.mcp import MCPAdapter
from langchain_openai import ChatOpenAI
from langgraph.checkpoint.memory import InMemorySaver

# Without this, a tool that raises ends the process.
REPORT_ERRORS = ToolRetryMiddleware(max_retries=0)


def ask(agent, question):
    final = agent.invoke({"messages": [{"role": "user", "content": question}]}, {"configurable": {"thread_id": "1"}})
    return final["messages"][-1].text


async def tools():
    servers = {
        "parcels": {"url": desk.PARCELS_URL},
        "weather": {"command": desk.WEATHER_COMMAND, "args": desk.WEATHER_ARGS},
    }
    async with MCPAdapter({"mcpServers": servers}) as adapter:
        agent = create_agent(
            ChatOpenAI(model=desk.MODEL, use_responses_api=True, streaming=True),
            [desk.get_order, *await adapter.list_tools()],
            system_prompt=desk.INSTRUCTIONS,
            middleware=[REPORT_ERRORS],
        )
        final = await agent.ainvoke({"messages": [{"role": "user", "content": desk.QUESTION}]})
        return final["messages"][-1].text


def sub_agent():
    model = ChatOpenAI(model=desk.MODEL)
    clerk = create_agent(model, [desk.get_order], system_prompt="You look orders up.", middleware=[REPORT_ERRORS])

    def ask_clerk(task: str) -> str:
        """Have the clerk look something up."""
        return ask(clerk, task)

    return ask(create_agent(model, [ask_clerk], system_prompt=desk.INSTRUCTIONS), desk.QUESTION)


def follow_up():
    agent = create_agent(ChatOpenAI(model=desk.MODEL), [desk.get_order], checkpointer=InMemorySaver())
    ask(agent, desk.QUESTION)
    ask(agent, desk.FOLLOW_UP)
    return ask(agent, desk.FOLLOW_UP)


def summarised():
    model = ChatOpenAI(model=desk.MODEL)
    summarise = SummarizationMiddleware(model, trigger=("messages", 5), keep=("messages", 2))
    agent = create_agent(
        model, [desk.get_order], system_prompt=desk.INSTRUCTIONS, middleware=[REPORT_ERRORS, summarise]
    )
    return ask(agent, desk.QUESTION)


def crash():
    return ask(create_agent(ChatOpenAI(model=desk.MODEL), [desk.get_order]), desk.QUESTION)


desk.main(tools, sub_agent, follow_up, summarised, crash)
