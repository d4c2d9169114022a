import desk
from google import genai
from mcp import Client, StdioServerParameters

client = genai.Client(http_options={"retry_options": {"initial_delay": 0.01, "jitter": 0.01}})
MODEL = "gemini-2.5-flash"


async def function_calling():
    stdio = StdioServerParameters(command=desk.WEATHER_COMMAND, args=desk.WEATHER_ARGS)
    async with Client(desk.PARCELS_URL) as parcels, Client(stdio) as weather:
        config = {"system_instruction": desk.INSTRUCTIONS, "tools": [desk.get_order, parcels.session, weather.session]}
        return (await client.aio.chats.create(model=MODEL, config=config).send_message(desk.QUESTION)).text


def stream():
    chat = client.chats.create(model=MODEL, config={"tools": [desk.get_order]})
    return "".join(chunk.text or "" for chunk in chat.send_message_stream(desk.QUESTION))


desk.main(function_calling, stream)
