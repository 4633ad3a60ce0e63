# reparley study benchmarks/studies/sgd_ablation.yaml --data SGD_FOLDER -o DIR
version: 1
title: What each method gains
description: >-
  Ten dialogues of each of two SGD services that the headline figures do not use, with one draw for each.
  `mix` needs dialogues of two domains and `llm` an endpoint, so neither takes part. The two slowest methods
  make their copies once.
task: state
train: train
test_size: 60
groups:
  Buses_2: {service: Buses_2}
  Hotels_2: {service: Hotels_2}
shots: [10]
draws: 1
settings: {steps: 200, batch: 8}
arms:
  none:
  values: {recipe: {methods: {values: }}}
  entities: {recipe: {methods: {entities: }}}
  volunteer: {recipe: {methods: {volunteer: }}}
  compose: {recipe: {methods: {compose: }}}
  sequential: {recipe: {methods: {sequential: }}}
  recombine: {recipe: {methods: {recombine: }}}
  phrases: {recipe: {methods: {phrases: }}}
  synonyms: {recipe: {methods: {synonyms: }}}
  contextual-substitute: {recipe: {methods: {contextual-substitute: }}}
  contextual-insert: {recipe: {methods: {contextual-insert: }}}
  paraphrase: {recipe: {methods: {paraphrase: {model: google/flan-t5-base}}}, share: 100%, copies: 4}
  back-translate:
    recipe: {methods: {back-translate: {model: google/flan-t5-base, pivots: [de], beams: 1}}}
    share: 100%
    copies: 4
  crop: {recipe: {methods: {crop: }}}
  rotate: {recipe: {methods: {rotate: }}}
  speech: {recipe: {methods: {speech: }}}
  drop: {recipe: {methods: {drop: }}}
  typos: {recipe: {methods: {typos: }}}
  default: {recipe: default}
  default, no restructuring:
    recipe: {methods: {values: , phrases: {turns: 0.8}, drop: {weight: 0.4, turns: 0.12}, typos: {weight: 0.3, turns: 0.1}}}
  neural: {recipe: neural}
