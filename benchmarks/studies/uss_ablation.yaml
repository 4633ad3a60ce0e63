# reparley study benchmarks/studies/uss_ablation.yaml --data SPLITS -o DIR     (SPLITS is what uss_split.py wrote)
version: 1
title: What the paper's techniques gain
description: >-
  Turn-level ratings in USS's SGD part, with the paper's model on a three-layer English encoder. Each arm leaves one
  technique out, so a technique that helps shows as harm. Predictions are the model's chances as they are.
task: nugget
train: train/SGD.txt
test: test/SGD.txt
test_size: 120
draws: 3
model: paper
settings:
  {base: sentence-transformers/paraphrase-MiniLM-L3-v2, steps: 60, batch: 4, rate: 0.0003, head_rate: 0.003,
   tokens: 256, dropout: 0, aside: 0, actions: 0, decide: false}
arms:
  all:
  no special tokens: {settings: {marks: false}}
  one rate for all layers: {settings: {lowest: 1}}
  constant rate: {settings: {schedule: constant, warmup: 0}}
  no surrounding turns: {settings: {context: false}}
