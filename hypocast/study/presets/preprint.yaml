# The design of Poteshkin's preprint (Open Longevity, 2026), on live services.
# What is left out has the preprint's value. The manual's page on settings lists it all.
#
# Put keys in the environment, or in a file .env beside this one:
#   OPENAI_API_KEY, ANTHROPIC_API_KEY, XAI_API_KEY, GEMINI_API_KEY, OPENALEX_API_KEY, NCBI_API_KEY

cohorts:
  2026-autumn:
    window: {from: 2026-08-01, to: 2026-10-12}  # When the papers entered PubMed.
    boundary: 2026-06-30                        # Every task first became public after this day.
    tasks: 50
    # papers: [export.xml]                      # Saved files instead of a live search.

# A new cohort for each finished month.
# monthly: {from: 2026-10-13, tasks: 50}

literature:
  # contact: you@example.org                    # Services give more to those they can write to.
  preprint_sources: [pubmed, openalex_locations, crossref_relations,
                     europepmc_authors, crossref_search, openalex_search]

# The name is the partition key: one entry for each model version. Generators and predictors need
# a cutoff. Prices are dollars per million tokens as of December 2026: check them before you spend.
# Google is retiring gemini-4-argon. If `hypocast doctor` cannot reach it, name its successor.
models:
  gpt-6-astra: {vendor: openai, api: openai-responses, id: gpt-6-astra, cutoff: 2026-04-30, price: {input: 10, output: 50}}
  gpt-5.6-sol: {vendor: openai, api: openai-responses, id: gpt-5.6-sol, price: {input: 5, output: 30}}
  gpt-5.6-terra: {vendor: openai, api: openai-responses, id: gpt-5.6-terra, price: {input: 2, output: 12}}
  claude-opus-5.5: {vendor: anthropic, api: anthropic, id: claude-opus-5-5, cutoff: 2026-06, price: {input: 4, output: 20}}
  claude-sonnet-5.5: {vendor: anthropic, api: anthropic, id: claude-sonnet-5-5, cutoff: 2026-06, price: {input: 2, output: 10}}
  grok-4.5: {vendor: xai, api: openai-chat, id: grok-4.5, cutoff: 2026-01, price: {input: 2, output: 6}}
  grok-4.7: {vendor: xai, api: openai-chat, id: grok-4.7, price: {input: 2, output: 6}}
  gemini-4-argon: {vendor: google, api: openai-chat, id: gemini-4-argon, cutoff: 2026-03, price: {input: 4, output: 20}}

roles:
  task_writer: gpt-5.6-sol
  leak_reviewer: gpt-5.6-terra
  generators: [gpt-6-astra, grok-4.5, claude-opus-5.5, gemini-4-argon]
  judges: [gpt-5.6-sol, grok-4.7, claude-opus-5.5, gemini-4-argon]
  predictors: [claude-sonnet-5.5, gpt-6-astra, gemini-4-argon, grok-4.5, claude-opus-5.5]

methods: [single, multistep, omega]

# Which forecasts are bought. The second line compares the two prompts on one generator.
forecasts:
  ask:
    - {prompt: short}
    - {prompt: detailed, generators: [gpt-6-astra], methods: [single]}

# The gate's "no" removes a hypothesis. The rest need "yes" from the whole panel.
# The preprint chose this rule on papers of the window above, so they cannot test it. If you move
# the window past 2026-10-12, give the cohort a new name and add `elsewhere: true` to `chosen_on`.
selection:
  name: preprint
  gate: gpt-6-astra
  panel: [claude-sonnet-5.5, gpt-6-astra, gemini-4-argon, grok-4.5]
  chosen_on: [{cohort: 2026-autumn, generators: [gpt-6-astra]}]

# One confirmed and one refuted claim from each of so many further papers. Remove to switch off.
claims:
  papers: 50

# Two ideas for each keyword, generator and method, rated by outside judges. Remove to switch off.
originality:
  keywords: 100
  # keywords_file: keywords.csv                 # Your own instead of the built-in ones.
  methods: [single, omega]
  hypothesis_methods: [single]                  # Hypotheses that get the same three ratings.

# A cap on all spending, calls in flight included. The run stops there, and goes on when it is raised.
budget_usd: 500
