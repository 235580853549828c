# One model on this machine in every role, and papers from a saved file. It costs nothing and shows
# that the plumbing works. A small model's science will be poor, and the report will say so.

cohorts:
  local:
    papers: [papers.csv]   # Beside this file: PubMed XML, .nbib, RIS, CSV, xlsx or a list of ids.
    boundary: 2025-06-30   # Every task first became public after this day.
    tasks: 3

literature:
  # No service is asked, so nothing but each record's own date shows that a paper is new.
  # Remove this line to look for earlier preprints in all six ways.
  preprint_sources: []
  reserve: 20              # A small model turns most papers down, so keep many in reserve.

models:
  smol:
    vendor: local
    api: openai-chat       # llama.cpp enforces a JSON schema only on this route.
    id: smollm2-360m
    base_url: "http://127.0.0.1:18471/v1"
    cutoff: 2024-11
    effort: omit           # The model does not reason.
    max_tokens: 1024
    concurrency: 1
    price: {input: 0, output: 0}

roles:
  task_writer: smol
  leak_reviewer: smol
  generators: [smol]
  judges: [smol]
  predictors: [smol]

methods: [single]

# A model that judges its own hypotheses is no fair judge.
judging: {deciding: 1, allow_same_vendor: true}

selection: {panel: [smol]}
