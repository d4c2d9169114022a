"""An OpenAI Agents agent whose tools come from an MCP server, ready for `wirescore eval`.

The message arrives on standard input, and the answer leaves on standard output.
"""

import asyncio
import os
import sys

from agents import Agent, Runner, SQLiteSession, set_default_openai_api
from agents.mcp import MCPServerStreamableHttp

INSTRUCTIONS = (
    "You assist the staff of a shop. Look the facts up with your tools, and say so if you cannot. "
    "Ask when a request is unclear, and before any action that cannot be undone."
)


async def answer(message: str) -> str:
    async with MCPServerStreamableHttp(
        {"url": os.environ["WIRESCORE_MCP_URL"]}, cache_tools_list=True, client_session_timeout_seconds=60
    ) as tools:
        agent = Agent(
            name="assistant",
            instructions=f"{INSTRUCTIONS} It is now {os.environ['WIRESCORE_NOW']}.",
            model=os.environ.get("MODEL", "gpt-5-mini"),
            mcp_servers=[tools],
        )
        # Each message starts a new process in the trial's folder, so the conversation is kept there.
        session = SQLiteSession("trial", "conversation.db")
        result = await Runner.run(agent, message, session=session, max_turns=25)
        return str(result.final_output)


if __name__ == "__main__":
    # With Chat Completions, OPENAI_BASE_URL can name any compatible vendor.
    set_default_openai_api("chat_completions")
    print(asyncio.run(answer(sys.stdin.read())))
