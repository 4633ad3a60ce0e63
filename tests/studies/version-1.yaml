version: 1
title: Every key
description: A study that later releases must still read.
task: state
train: [one.json, two.json]
dev: dev.json
test: test.json
dev_size: 20
test_size: 50
groups:
  buses: {service: Buses_1}
  hotels: {service: Hotels_2, train: hotels.json, test_size: 30}
shots: [5, 10%, all]
ontology: true
draws: 2
drawn_once: [all]
seed: 7
model: span
settings: {steps: 100, rate: 1e-4}
base_training: {steps: 500}
pretraining: {steps: 50}
arms:
  none:
  default: {recipe: default, copies: 8, shots: [5]}
  typos: {recipe: {methods: {typos: {rate: 0.1}}}, share: [50%, 100%]}
  adapted: {pretrain: [{corpus: chat.txt, objective: token}, {}]}
  generative: {model: t5, settings: {window: 3}}
  both: {best: [[typos], [adapted]]}
quoted:
  - {label: theirs, source: A paper, shots: 5, scores: {buses: 0.25}}
profiles:
  unseen:
    groups: {taxi: {held_out: taxi}}
    shots: [0, 5]
    drawn_once: []
    arms: {none: }
