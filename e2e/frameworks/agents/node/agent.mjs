import { createMCPClient } from "@ai-sdk/mcp";
import { Experimental_StdioMCPTransport as StdioTransport } from "@ai-sdk/mcp/mcp-stdio";
import { openai } from "@ai-sdk/openai";
import { ToolLoopAgent, tool } from "ai";
import { z } from "zod";

let outages = Number(process.env.ORDER_OUTAGES);
const get_order = tool({
  description: "Look up an order.",
  inputSchema: z.object({ order_id: z.string() }),
  execute: ({ order_id }) => {
    if (outages-- > 0) throw new Error("the order service timed out");
    return { id: order_id, state: "shipped", parcel: "P7" };
  },
});

const [command, ...args] = JSON.parse(process.env.WEATHER_COMMAND);
const parcels = await createMCPClient({ transport: { type: "http", url: process.env.PARCELS_URL } });
// Discovery waits for one second only, which a Python server may need to start.
const weather = await createMCPClient({ transport: new StdioTransport({ command, args }), protocolVersionDiscovery: false });

const agent = new ToolLoopAgent({
  model: openai("gpt-4o"),
  instructions: "You answer a shop's customers.",
  tools: { get_order, ...(await parcels.tools()), ...(await weather.tools()) },
});
const result = await agent.stream({ prompt: "When will order A1 arrive, and will the weather in Leeds hold it up?" });
console.log(await result.text);
await Promise.all([parcels.close(), weather.close()]);
