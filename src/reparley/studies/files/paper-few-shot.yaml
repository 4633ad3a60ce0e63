version: 1
title: Few-shot tracking of a new domain
description: >-
  After Aksu et al. (2022). A base model learns four domains of MultiWOZ, and a few dialogues teach it the fifth.
  The test set is every turn of the dialogues whose goal has that domain, and only its slots are scored.
task: state
train: data.json
dev: data.json
test: data.json
groups:
  hotel: {held_out: hotel}
  taxi: {held_out: taxi}
  restaurant: {held_out: restaurant}
  attraction: {held_out: attraction}
  train: {held_out: train}
shots: [0, 5, 10, 1%]
draws: 3
model: trade
base_training: {width: 400, batch: 32, rate: 0.001, clip: 10, patience: 6, epochs: 30, checks: 30}
settings: {batch: 8, rate: 0.001, clip: 10, patience: 6, steps: 2000, checks: 20}
arms:
  none:
  paper-few-shot: {recipe: paper-few-shot, shots: [5, 10]}
  default: {recipe: default, shots: [5, 10]}

quoted:
  - label: base model
    source: &paper Aksu et al. (2022), slides
    shots: 0
    scores: {hotel: 0.12, taxi: 0.60, restaurant: 0.12, attraction: 0.18, train: 0.22}
  - label: fine-tuned
    source: *paper
    shots: 5
    scores: {hotel: 0.12, taxi: 0.59, restaurant: 0.12, attraction: 0.25, train: 0.25}
  - label: turn-pair templates
    source: *paper
    shots: 5
    scores: {hotel: 0.12, taxi: 0.58, restaurant: 0.13, attraction: 0.26, train: 0.31}
  - label: CoCo
    source: *paper
    shots: 5
    scores: {hotel: 0.12, taxi: 0.60, restaurant: 0.13, attraction: 0.24, train: 0.27}
  - label: fine-tuned
    source: *paper
    shots: 10
    scores: {hotel: 0.14, taxi: 0.60, restaurant: 0.13, attraction: 0.30, train: 0.37}
  - label: turn-pair templates
    source: *paper
    shots: 10
    scores: {hotel: 0.15, taxi: 0.60, restaurant: 0.16, attraction: 0.32, train: 0.39}
  - label: CoCo
    source: *paper
    shots: 10
    scores: {hotel: 0.15, taxi: 0.61, restaurant: 0.16, attraction: 0.31, train: 0.39}
  - label: fine-tuned
    source: *paper
    shots: 1%
    scores: {hotel: 0.21, taxi: 0.61, restaurant: 0.21, attraction: 0.43, train: 0.61}

profiles:
  published:  # as above: TRADE's size, batches, rate, clipping and patience. The slides give no number of updates
  published-tod-bert:
    model: span
    base_training: {rate: 0.00005, epochs: 10, dropout: 0.1}
    settings: {base: TODBERT/TOD-BERT-JNT-V1, rate: 0.00005, batch: 8, steps: 2000, checks: 20, patience: 6}
  two-core:
    train: [MultiWOZ_2.2/train, MultiWOZ_2.1/val.json]
    test: MultiWOZ_2.1/test.json
    dev: []
    model: span
    drawn_once: [5, 1%]
    base_training: {steps: 600}
    settings: {steps: 150, rate: 0.00015}
    arms:
      none:
      default: {recipe: default, shots: [10]}
      paper-few-shot: {recipe: paper-few-shot, shots: [5]}
