version: 1
title: Augmentation and pre-training for state tracking
description: >-
  Each method gives one copy to a quarter, a half, three quarters or all of MultiWOZ's training dialogues. The encoder
  is pre-trained further on open-domain dialogue (DAPT), on the training text (TAPT) or on both. The last arm combines
  the method and the pre-training that do best on the development set.
task: state
train: data.json
dev: data.json
test: data.json
draws: 3
model: span
settings: {base: google-bert/bert-base-uncased, rate: 0.0001, epochs: 10, batch: 32, dropout: 0.3, tokens: 180}
pretraining: {epochs: 3, batch: 32, rate: 0.00005, tokens: 128, embeddings: true}
arms: &arms
  none:
  values: {recipe: {methods: {values: }}, share: &shares [25%, 50%, 75%, 100%]}
  crop: {recipe: {methods: {crop: }}, share: *shares}
  rotate: {recipe: {methods: {rotate: }}, share: *shares}
  sequential: {recipe: {methods: {sequential: }}, share: *shares}
  paraphrase: {recipe: {methods: {paraphrase: {beams: 5}}}, share: *shares}
  back-translate: {recipe: {methods: {back-translate: {pivots: [es]}}}, share: *shares}
  DAPT token: {pretrain: [&open-token {corpus: topical-chat, objective: token}]}
  DAPT span: {pretrain: [&open-span {corpus: topical-chat, objective: span}]}
  TAPT token: {pretrain: [&own-token {objective: token}]}
  TAPT span: {pretrain: [&own-span {objective: span}]}
  DAPT+TAPT token: {pretrain: [*open-token, *own-token]}
  DAPT+TAPT span: {pretrain: [*open-span, *own-span]}
  best of both:
    best:
      - [values, crop, rotate, sequential, paraphrase, back-translate]
      - [DAPT token, DAPT span, TAPT token, TAPT span, DAPT+TAPT token, DAPT+TAPT span]

quoted:
  - label: base
    source: &code The poster's plotting code, which names neither tracker nor version of MultiWOZ
    scores: {attraction: 0.537, train: 0.571, restaurant: 0.522, hotel: 0.454, taxi: 0.463}
  - label: with augmentation
    source: *code
    scores: {attraction: 0.542, train: 0.577, restaurant: 0.524, hotel: 0.459, taxi: 0.456}
  - label: with pre-training too
    source: *code
    scores: {attraction: 0.557, train: 0.576, restaurant: 0.532, hotel: 0.463, taxi: 0.472}

profiles:
  published:  # as above: TripPy's settings
  published-t5:  # MinTL's
    model: t5
    settings: {base: google-t5/t5-small, rate: 0.0006, batch: 64, epochs: 30, checks: 30, slowdown: 0.8, patience: 5,
               schedule: constant, window: 3, dropout: 0.1}
    pretraining: {epochs: 3, batch: 32, rate: 0.00005, tokens: 256, embeddings: true}
  two-core:
    train: MultiWOZ_2.1/val.json
    test: MultiWOZ_2.1/test.json
    test_size: 100
    dev: []
    dev_size: 30
    shots: [50]
    ontology: true
    draws: 1
    settings: {steps: 120, checks: 1, context: acts}
    pretraining: {steps: 60, head_steps: 60, batch: 16}
    arms:
      <<: *arms
      values: {recipe: {methods: {values: }}, share: &ends [25%, 100%]}
      crop: {recipe: {methods: {crop: }}, share: *ends}
      rotate: {recipe: {methods: {rotate: }}, share: *ends}
      sequential: {recipe: {methods: {sequential: }}, share: *ends}
      paraphrase: {recipe: {methods: {paraphrase: {model: google/flan-t5-base, beams: 2}}}, share: *ends}
      back-translate:
        recipe: {methods: {back-translate: {model: google/flan-t5-base, pivots: [de], beams: 1}}}
        share: *ends
      DAPT token: {pretrain: [&chat-token {corpus: &chat ../opendomain/conversations/valid_freq.json, objective: token}]}
      DAPT span: {pretrain: [&chat-span {corpus: *chat, objective: span}]}
      DAPT+TAPT token: {pretrain: [*chat-token, *own-token]}
      DAPT+TAPT span: {pretrain: [*chat-span, *own-span]}
