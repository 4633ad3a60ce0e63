version: 1
title: Dialogue mixing for an end-to-end agent
description: >-
  The paper's Tables 2 and 3: three rewards with and without mixing, and the success reward on a fifth of the data.
  At each size, all arms share one simulator and one pair of scorers, and make the same updates.
task: agent
measure: lenient_success
train: data.json
dev: data.json
test: data.json
dev_size: 500
shots: [all, 20%]
ontology: true
draws: 1
shared:
  <<: &supervised {rate: 0.0005, batch: 8, epochs: 20, warmup: 0.2, checks: 20, patience: 20}
  stages: user,sentence,session
  dropout: 0.1
  frozen: 0
  decoder_layers: 6
  window: 100
  tokens: 512
  new_tokens: 200
  user_epochs: 20
  user_window: 100
  user_encoder_layers: 6
  user_decoder_layers: 6
  writes_values: true
  tries: 20
first: {<<: *supervised, stages: agent}
settings:
  {stages: reinforce, joint: true, reinforce_steps: 4000, reinforce_batch: 1, schedule: constant, warmup: 0,
   checks: 20, patience: 20}
arms:
  RL-Succ:
  RL-Succ + mix: &mix {recipe: {methods: {mix: }}, copies: 1}
  RL-Sent: &sentence {settings: {reward: sentence}, shots: [all]}
  RL-Sent + mix: {<<: [*sentence, *mix]}
  RL-Sess: &session {settings: {reward: session}, shots: [all]}
  RL-Sess + mix: {<<: [*session, *mix]}

quoted:
  - {label: RL-Succ, source: &two "The paper's Table 2", scores: {all: 0.939}}
  - {label: RL-Succ + mix, source: *two, scores: {all: 0.991}}
  - {label: RL-Sent, source: *two, scores: {all: 0.894}}
  - {label: RL-Sent + mix, source: *two, scores: {all: 0.976}}
  - {label: RL-Sess, source: *two, scores: {all: 0.903}}
  - {label: RL-Sess + mix, source: *two, scores: {all: 0.966}}
  - &fifth {label: RL-Succ, source: &three "The paper's Table 3", shots: 20%, scores: {all: 0.695}}
  - &fifth-mixed {label: RL-Succ + mix, source: *three, shots: 20%, scores: {all: 0.779}}

profiles:
  published:  # as above
  scorers:
    description: "The paper's Table 1: the two scorers, trained with and without mixing, on the real test dialogues."
    measure: session_score
    shots: [all]
    shared: {}
    first: {}
    settings: {stages: "sentence,session", frozen: 0, dropout: 0.1, sentence_epochs: 40, checks: 20, patience: 5}
    arms: {none: , mix: *mix}
    quoted:
      - {label: none, source: &one "The paper's Table 1", scores: {all: 0.89}}
      - {label: mix, source: *one, scores: {all: 0.92}}
  outside:
    description: "The paper's Table 4: agents that learnt from MultiWOZ, on the restaurant goals of SGD."
    test: ../sgd/dev
    shots: [all]
    arms: {RL-Succ: , RL-Succ + mix: *mix}
    quoted:
      - {label: RL-Succ, source: &four "The paper's Table 4", scores: {all: 0.1793}}
      - {label: RL-Succ + mix, source: *four, scores: {all: 0.1793}}
  two-core:
    description: >-
      Small agents, on the 1,330 dialogues that have goals in a partial copy of MultiWOZ 2.1. All arms share a frozen
      simulator, the scorers and a warm start, and then make the same updates with their own recipe and reward.
    train: [MultiWOZ_2.1/val.json, MultiWOZ_2.1/train_restaurants.json]
    test: MultiWOZ_2.1/test.json
    dev: []
    dev_size: 100
    shots: [all]
    keep: true
    shared:
      stages: user,agent,sentence,session
      checks: 1
      epochs: 2.25
      user_epochs: 2.25
      sentence_base: distilbert/distilgpt2
      sentence_epochs: 0.15
      sentence_batch: 16
      session_base: sentence-transformers/all-MiniLM-L6-v2
      session_epochs: 1
      min_steps: 1
      judged: 100
    first: {stages: agent, epochs: 0.8, rate: 0.0007, checks: 1}
    settings: {stages: reinforce, reinforce_steps: 12, reinforce_batch: 12, checks: 1}
    arms:
      none:
      mix: *mix
      mix and values: {recipe: {methods: {mix: {weight: 0.6}, values: }}, copies: 3}
      mix, sentence reward: {<<: [*sentence, *mix]}
      mix, session reward: {<<: [*session, *mix]}
    quoted: [{<<: *fifth, label: RL-Succ at 20%, shots: all}, {<<: *fifth-mixed, label: RL-Succ + mix at 20%, shots: all}]
