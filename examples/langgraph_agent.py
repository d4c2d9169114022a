"""A LangGraph graph that goes between a model and its tools."""

import os

import shop
from langchain_core.messages import BaseMessage, HumanMessage, SystemMessage
from langchain_openai import ChatOpenAI
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition

TOOLS = [shop.get_order, shop.track_parcel]


def answer(question: str) -> str:
    model = ChatOpenAI(model=os.environ.get("MODEL", "gpt-5-mini")).bind_tools(TOOLS)

    def think(state: MessagesState) -> dict[str, list[BaseMessage]]:
        return {"messages": [model.invoke([SystemMessage(shop.INSTRUCTIONS), *state["messages"]])]}

    graph = StateGraph(MessagesState)
    graph.add_node("think", think)
    graph.add_node("tools", ToolNode(TOOLS, handle_tool_errors=True))
    graph.add_edge(START, "think")
    graph.add_conditional_edges("think", tools_condition)
    graph.add_edge("tools", "think")
    final = graph.compile().invoke({"messages": [HumanMessage(question)]}, {"recursion_limit": 20})
    return str(final["messages"][-1].text)


if __name__ == "__main__":
    print(answer(shop.question()))
