# Start the server first: llama-server -m SmolLM2-135M-Instruct-Q8_0.gguf
datasets: [restaurant, formalization]
test_sample: 200
with: {url: "http://127.0.0.1:8080/v1", model: SmolLM2-135M-Instruct, max_tokens: 64, concurrency: 1}
systems:
  - {use: rule, datasets: [restaurant]}
  - {name: smollm2, use: chat, datasets: [restaurant]}
  - {use: copy, datasets: [formalization], levels: [high]}
  - {name: smollm2-rewriting, use: chat, datasets: [formalization], levels: [high]}
