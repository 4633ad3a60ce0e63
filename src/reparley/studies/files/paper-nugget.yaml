version: 1
title: Nugget detection on DCH-2
description: >-
  The organisers' BiLSTM, the paper's XLM-RoBERTa on one turn at a time, the same with the surrounding turns, and this
  project's models. The test annotations are not part of DCH-2, so the development set is scored, and 300 training
  dialogues pick the weights. The paper reports English only.
task: nugget
dev_size: 300
groups:
  English: {train: dch2_train_en.json, test: dch2_dev_en.json}
  Chinese: {train: dch2_train_cn.json, test: dch2_dev_cn.json}
draws: 3
arms:
  BiLSTM: {model: bilstm, settings: {epochs: 30, checks: 30, batch: 128, schedule: constant, warmup: 0}}
  paper:
    model: paper
    settings: &paper  # each of the paper's three epochs shows a turn once for each of its 19 annotators
      {epochs: 57, batch: 2, optimizer: lamb, rate: 0.0006, head_rate: 0.0006, cycles: [1, 0.5, 0.25], lowest: 0.0143,
       checks: 3, loss: softmax, smoothing: 0.1, context: false, pooling: first, embeddings: true, aside: 0,
       decide: false}
  paper, with context: {model: paper, settings: {<<: *paper, context: true}}
  paper, our training: {model: paper}
  quick: {model: quick}

quoted:
  - label: IMNTPU
    source: &slides The paper's JSD on the test set of DialEval-2
    scores: {English: 0.0601}
  - label: organisers' baseline
    source: *slides
    scores: {English: 0.0625}

profiles:
  published:  # as above; it needs a GPU
  two-core:
    draws: 1
    arms:
      BiLSTM: {model: bilstm}
      quick: {model: quick}
