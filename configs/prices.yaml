# List prices in US dollars per million tokens, checked against the table in
# LiteLLM 1.116.0 (MIT). Copy any entry into a file of your own to override it.
# `cached` is a cache read. `cache_write` is the shortest-lived write. Either
# defaults to `input`. `long` applies to a whole call whose input exceeds `above`.
date: "2027-01-04"
models:
  # OpenAI
  gpt-3.5-turbo: {input: 0.5, output: 1.5}
  gpt-4: {input: 30, output: 60}
  gpt-4-turbo: {input: 10, output: 30}
  gpt-4.1: {input: 2, output: 8, cached: 0.5}
  gpt-4.1-mini: {input: 0.4, output: 1.6, cached: 0.1}
  gpt-4.1-nano: {input: 0.1, output: 0.4, cached: 0.025}
  gpt-4o: {input: 2.5, output: 10, cached: 1.25}
  gpt-4o-2024-05-13: {input: 5, output: 15}
  gpt-4o-mini: {input: 0.15, output: 0.6, cached: 0.075}
  gpt-5: {input: 1.25, output: 10, cached: 0.125}
  gpt-5-codex: {input: 1.25, output: 10, cached: 0.125}
  gpt-5-mini: {input: 0.25, output: 2, cached: 0.025}
  gpt-5-nano: {input: 0.05, output: 0.4, cached: 0.005}
  gpt-5-pro: {input: 15, output: 120}
  gpt-5.1: {input: 1.25, output: 10, cached: 0.125}
  gpt-5.1-codex: {input: 1.25, output: 10, cached: 0.125}
  gpt-5.2: {input: 1.75, output: 14, cached: 0.175}
  gpt-5.2-codex: {input: 1.75, output: 14, cached: 0.175}
  gpt-5.2-pro: {input: 21, output: 168}
  gpt-5.3-codex: {input: 1.75, output: 14, cached: 0.175}
  gpt-5.4: {input: 2.5, output: 15, cached: 0.25, long: {above: 272000, input: 5, output: 22.5, cached: 0.5}}
  gpt-5.4-mini: {input: 0.75, output: 4.5, cached: 0.075}
  gpt-5.4-nano: {input: 0.2, output: 1.25, cached: 0.02}
  gpt-5.4-pro: {input: 30, output: 180, long: {above: 272000, input: 60, output: 270}}
  gpt-5.5: {input: 5, output: 30, cached: 0.5, long: {above: 272000, input: 10, output: 45, cached: 1}}
  gpt-5.5-pro: {input: 30, output: 180, long: {above: 272000, input: 60, output: 270}}
  gpt-5.6: {input: 5, output: 30, cached: 0.5, cache_write: 6.25, long: {above: 272000, input: 10, output: 45, cached: 1, cache_write: 12.5}}
  gpt-5.6-luna: {input: 0.2, output: 1.2, cached: 0.02, cache_write: 0.25, long: {above: 272000, input: 0.4, output: 1.8, cached: 0.04, cache_write: 0.5}}
  gpt-5.6-sol: {input: 5, output: 30, cached: 0.5, cache_write: 6.25, long: {above: 272000, input: 10, output: 45, cached: 1, cache_write: 12.5}}
  gpt-5.6-terra: {input: 2, output: 12, cached: 0.2, cache_write: 2.5, long: {above: 272000, input: 4, output: 18, cached: 0.4, cache_write: 5}}
  gpt-6-astra: {input: 10, output: 50, cached: 1, cache_write: 12.5, long: {above: 272000, input: 20, output: 75, cached: 2, cache_write: 25}}
  gpt-6-luna: {input: 0.1, output: 0.5, cached: 0.01, cache_write: 0.125, long: {above: 272000, input: 0.2, output: 0.75, cached: 0.02, cache_write: 0.25}}
  gpt-6-sol: {input: 2, output: 10, cached: 0.2, cache_write: 2.5, long: {above: 272000, input: 4, output: 15, cached: 0.4, cache_write: 5}}
  gpt-6.1-sol: {input: 2, output: 10, cached: 0.1, cache_write: 2.5, long: {above: 272000, input: 4, output: 15, cached: 0.2, cache_write: 5}}
  gpt-6.1-terra: {input: 1, output: 5, cached: 0.05, cache_write: 1.25, long: {above: 272000, input: 2, output: 7.5, cached: 0.1, cache_write: 2.5}}
  gpt-6.2-astra: {input: 8, output: 40, cached: 0.4, cache_write: 10, long: {above: 272000, input: 16, output: 60, cached: 0.8, cache_write: 20}}
  gpt-6.2-sol: {input: 2, output: 10, cached: 0.1, cache_write: 2.5, long: {above: 272000, input: 4, output: 15, cached: 0.2, cache_write: 5}}
  gpt-6.3-astra: {input: 8, output: 40, cached: 0.4, cache_write: 10, long: {above: 272000, input: 16, output: 60, cached: 0.8, cache_write: 20}}
  o1: {input: 15, output: 60, cached: 7.5}
  o1-pro: {input: 150, output: 600}
  o3: {input: 2, output: 8, cached: 0.5}
  o3-mini: {input: 1.1, output: 4.4, cached: 0.55}
  o3-pro: {input: 20, output: 80}
  o4-mini: {input: 1.1, output: 4.4, cached: 0.275}
  text-embedding-3-large: {input: 0.13, output: 0}
  text-embedding-3-small: {input: 0.02, output: 0}
  text-embedding-ada-002: {input: 0.1, output: 0}
  # Anthropic
  claude-3-5-haiku: {input: 0.8, output: 4, cached: 0.08, cache_write: 1}
  claude-3-5-sonnet: {input: 3, output: 15, cached: 0.3, cache_write: 3.75}
  claude-3-7-sonnet: {input: 3, output: 15, cached: 0.3, cache_write: 3.75}
  claude-3-opus: {input: 15, output: 75, cached: 1.5, cache_write: 18.75}
  claude-fable-5: {input: 10, output: 50, cached: 1, cache_write: 12.5}
  claude-fable-5-1: {input: 10, output: 50, cached: 0.25, cache_write: 12.5}
  claude-fable-5-2: {input: 8, output: 40, cached: 0.2, cache_write: 10}
  claude-haiku-4-5: {input: 1, output: 5, cached: 0.1, cache_write: 1.25}
  claude-haiku-5-5: {input: 0.1, output: 0.5, cached: 0.01, cache_write: 0.125, long: {above: 100000, input: 0.5, output: 2.5, cached: 0.05, cache_write: 0.625}}
  claude-opus-4: {input: 15, output: 75, cached: 1.5, cache_write: 18.75}
  claude-opus-4-1: {input: 15, output: 75, cached: 1.5, cache_write: 18.75}
  claude-opus-4-5: {input: 5, output: 25, cached: 0.5, cache_write: 6.25}
  claude-opus-4-6: {input: 5, output: 25, cached: 0.5, cache_write: 6.25}
  claude-opus-4-7: {input: 5, output: 25, cached: 0.5, cache_write: 6.25}
  claude-opus-4-8: {input: 5, output: 25, cached: 0.5, cache_write: 6.25}
  claude-opus-5: {input: 5, output: 25, cached: 0.5, cache_write: 6.25}
  claude-opus-5-5: {input: 4, output: 20, cached: 0.2, cache_write: 5}
  claude-opus-5-6: {input: 4, output: 20, cached: 0.2, cache_write: 5}
  claude-sonnet-4: {input: 3, output: 15, cached: 0.3, cache_write: 3.75}
  claude-sonnet-4-5: {input: 3, output: 15, cached: 0.3, cache_write: 3.75}
  claude-sonnet-4-6: {input: 3, output: 15, cached: 0.3, cache_write: 3.75}
  claude-sonnet-5: {input: 2, output: 10, cached: 0.2, cache_write: 2.5}
  claude-sonnet-5-5: {input: 2, output: 10, cached: 0.1, cache_write: 2.5}
  claude-sonnet-5-6: {input: 2, output: 10, cached: 0.1, cache_write: 2.5}
  # Google
  gemini-2.5-flash: {input: 0.3, output: 2.5, cached: 0.03}
  gemini-2.5-flash-lite: {input: 0.1, output: 0.4, cached: 0.01}
  gemini-2.5-pro: {input: 1.25, output: 10, cached: 0.125, long: {above: 200000, input: 2.5, output: 15, cached: 0.25}}
  gemini-3-flash-preview: {input: 0.5, output: 3, cached: 0.05}
  gemini-3.1-flash-lite: {input: 0.25, output: 1.5, cached: 0.025}
  gemini-3.1-flash-lite-preview: {input: 0.25, output: 1.5, cached: 0.025}
  gemini-3.1-pro-preview: {input: 2, output: 12, cached: 0.2, long: {above: 200000, input: 4, output: 18, cached: 0.4}}
  gemini-3.5-flash: {input: 1.5, output: 9, cached: 0.15}
  gemini-3.5-flash-lite: {input: 0.3, output: 2.5, cached: 0.03}
  gemini-3.6-flash: {input: 0.75, output: 3.75, cached: 0.075}
  gemini-3.7-flash: {input: 0.75, output: 3.75, cached: 0.075}
  gemini-3.8-flash: {input: 0.75, output: 3.75, cached: 0.075}
  gemini-embedding-001: {input: 0.15, output: 0}
  # DeepSeek
  deepseek-chat: {input: 0.28, output: 0.42, cached: 0.028}
  deepseek-reasoner: {input: 0.28, output: 0.42, cached: 0.028}
  deepseek-v4-flash: {input: 0.3, output: 1.2, cached: 0.006}
  deepseek-v4-pro: {input: 1.32, output: 3.96, cached: 0.044}
  # xAI
  grok-4.3: {input: 1.25, output: 2.5, cached: 0.2, long: {above: 200000, input: 2.5, output: 5, cached: 0.4}}
  grok-4.5: {input: 2, output: 6, cached: 0.3, long: {above: 200000, input: 4, output: 12, cached: 0.6}}
  grok-4.6: {input: 2, output: 6, cached: 0.5, long: {above: 200000, input: 4, output: 12, cached: 1}}
  grok-4.7: {input: 2, output: 6, cached: 0.5, long: {above: 200000, input: 4, output: 12, cached: 1}}
  grok-code-fast-1: {input: 1, output: 2, cached: 0.2, long: {above: 200000, input: 2, output: 4, cached: 0.4}}
  # Mistral
  codestral-latest: {input: 0.3, output: 0.9, cached: 0.03}
  mistral-large-latest: {input: 0.7, output: 2.1, cached: 0.07}
  mistral-medium-latest: {input: 1.5, output: 7.5, cached: 0.15}
  mistral-small-latest: {input: 0.15, output: 0.6, cached: 0.015}
  # Moonshot
  kimi-k2.5: {input: 0.6, output: 3, cached: 0.1}
  kimi-k2.6: {input: 0.95, output: 4, cached: 0.16}
  kimi-k3: {input: 3, output: 15, cached: 0.3, cache_write: 3}
  # Z.ai
  glm-4.5: {input: 0.6, output: 2.2}
  glm-4.6: {input: 0.6, output: 2.2, cached: 0.11}
  glm-4.7: {input: 0.6, output: 2.2, cached: 0.11}
  glm-5: {input: 1, output: 3.2, cached: 0.2}
  glm-5.1: {input: 1.4, output: 4.4, cached: 0.26}
  glm-5.2: {input: 1.4, output: 4.4, cached: 0.26}
  glm-5.3: {input: 1.4, output: 4.4, cached: 0.26}
  glm-5.4: {input: 1.4, output: 4.4, cached: 0.26}
  # MiniMax
  minimax-m2: {input: 0.3, output: 1.2, cached: 0.03, cache_write: 0.375}
  minimax-m2.1: {input: 0.3, output: 1.2, cached: 0.03, cache_write: 0.375}
  minimax-m2.5: {input: 0.3, output: 1.2, cached: 0.03, cache_write: 0.375}
  minimax-m3: {input: 0.3, output: 1.2, cached: 0.06}
