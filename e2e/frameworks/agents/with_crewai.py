import desk
from crewai import Agent, Crew, Task
from crewai.mcp import MCPServerHTTP, MCPServerStdio
from crewai.tools import tool

get_order = tool("get_order")(desk.get_order)


def member(role, **options):
    return Agent(role=role, goal="Help the customer.", backstory=desk.INSTRUCTIONS, llm=desk.MODEL, **options)


def task(agent, description=desk.QUESTION):
    return Task(description=description, expected_output="One sentence.", agent=agent)


def tools():
    servers = [
        MCPServerHTTP(url=desk.PARCELS_URL),
        MCPServerStdio(command=desk.WEATHER_COMMAND, args=desk.WEATHER_ARGS),
    ]
    front = member("front", tools=[get_order], mcps=servers)
    return Crew(agents=[front], tasks=[task(front)]).kickoff().raw


def delegation():
    front = member("front", allow_delegation=True)
    return Crew(agents=[front, member("clerk", tools=[get_order])], tasks=[task(front)]).kickoff().raw


desk.main(tools, delegation)
