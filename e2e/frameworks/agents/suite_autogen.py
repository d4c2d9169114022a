"""An AutoGen agent for `wirescore eval --chat`: one process holds the whole conversation."""

import asyncio
import json
import os
import sys

from autogen_agentchat.agents import AssistantAgent
from autogen_ext.models.openai import OpenAIChatCompletionClient
from autogen_ext.tools.mcp import McpWorkbench, StreamableHttpServerParams


async def main():
    async with McpWorkbench(StreamableHttpServerParams(url=os.environ["WIRESCORE_MCP_URL"])) as tools:
        agent = AssistantAgent(
            "assistant",
            OpenAIChatCompletionClient(model="gpt-4o"),
            system_message="You assist the staff of a shop.",
            workbench=tools,
            max_tool_iterations=25,
        )
        while line := await asyncio.to_thread(sys.stdin.readline):
            result = await agent.run(task=json.loads(line)["content"])
            print(json.dumps({"role": "assistant", "content": result.messages[-1].content}), flush=True)


asyncio.run(main())
