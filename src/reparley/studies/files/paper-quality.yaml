version: 1
title: Dialogue quality on DCH-2
description: >-
  The organisers' BiLSTM, the paper's XLM-RoBERTa with its own loss and rates, and this project's models, on the
  English and Chinese dialogues. The test annotations are not part of DCH-2, so the development set is scored, and
  300 training dialogues pick the weights.
task: quality
dev_size: 300
groups:
  English: {train: dch2_train_en.json, test: dch2_dev_en.json}
  Chinese: {train: dch2_train_cn.json, test: dch2_dev_cn.json}
draws: 3
arms:
  BiLSTM: {model: bilstm, settings: {epochs: 30, checks: 30, batch: 128, schedule: constant, warmup: 0}}
  paper:
    model: paper
    settings:  # each of the paper's six epochs shows a dialogue once for each of its 19 annotators
      {epochs: 114, batch: 8, rate: 0.000002, head_rate: 0.000002, cycles: [1, 1, 1, 0.5, 0.25, 0.05], lowest: 1,
       momentum: 0.8, checks: 6, patience: 6, loss: sigmoid, pooling: first, embeddings: true, aside: 0, decide: false}
  paper, our training: {model: paper}
  quick: {model: quick}

quoted:
  - label: IMNTPU
    source: &slides The paper's NMD on the test set of DialEval-2, as a mean over A, S and E
    scores: {English: 0.1455, Chinese: 0.1453}
  - label: organisers' baseline
    source: *slides
    scores: {English: 0.1559, Chinese: 0.1625}

profiles:
  published:  # as above; it needs a GPU
  two-core:
    draws: 1
    arms:
      BiLSTM: {model: bilstm}
      quick: {model: quick}
