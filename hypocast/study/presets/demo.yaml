# A SIMULATED study: its papers and models are invented, and it needs no key and no network.
# It has the shape of a real one, and runs the same clients, parsers and checks.

cohorts:
  demo:
    window: {from: 2026-08-01, to: 2026-10-12}  # When the papers entered PubMed.
    boundary: 2026-06-30                        # Every task first became public after this day.
    tasks: $tasks

literature:
  base_url: simulated

# The name is the partition key: one entry for each model version. Prices are in dollars per
# million tokens, and here as invented as the models.
models:
  aurora-3: {vendor: lumen, api: openai-responses, id: aurora-3, cutoff: 2026-04-30, base_url: simulated, price: {input: 2, output: 8}}
  aurora-3-mini: {vendor: lumen, api: openai-responses, id: aurora-3-mini, base_url: simulated, price: {input: 1, output: 4}}
  basalt-4: {vendor: quarry, api: openai-chat, id: basalt-4, cutoff: 2026-01, base_url: simulated, price: {input: 1, output: 5}}
  basalt-5: {vendor: quarry, api: openai-chat, id: basalt-5, base_url: simulated, price: {input: 1, output: 5}}
  cirrus-5: {vendor: stratus, api: anthropic, id: cirrus-5, cutoff: 2026-06, base_url: simulated, price: {input: 3, output: 10}}
  cirrus-5-light: {vendor: stratus, api: anthropic, id: cirrus-5-light, cutoff: 2026-06, base_url: simulated, price: {input: 1, output: 4}}
  kestrel-2: {vendor: talon, api: openai-chat, id: kestrel-2, cutoff: 2026-03, base_url: simulated, price: {input: 1, output: 6}}

roles:
  task_writer: aurora-3-mini
  leak_reviewer: basalt-5
  generators: [aurora-3, basalt-4, cirrus-5, kestrel-2]
  judges: [aurora-3-mini, basalt-5, cirrus-5, kestrel-2]
  predictors: [cirrus-5-light, aurora-3, kestrel-2, basalt-4, cirrus-5]

methods: [single, multistep, omega]

forecasts:
  ask:
    - {prompt: short}
    - {prompt: detailed, generators: [aurora-3], methods: [single]}

# The gate's "no" removes a hypothesis. The rest need "yes" from the whole panel.
selection:
  name: gate-and-panel
  gate: aurora-3
  panel: [cirrus-5-light, aurora-3, kestrel-2, basalt-4]

# One confirmed and one refuted claim from each of so many further papers.
claims:
  papers: $tasks

# Two ideas for each keyword, generator and method, rated by one outside judge.
originality:
  keywords: $keywords
  methods: [single, omega]
  judges: 1
  hypothesis_methods: [single]

simulator:
  seed: $seed
  papers_per_day: $papers_per_day
