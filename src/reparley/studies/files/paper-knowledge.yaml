version: 1
title: Augmentation for knowledge-grounded responses
description: >-
  The paper's eighteen configurations: back-translation, contextual words, WordNet and entity replacement, with base
  and large models, and with beam or contrastive search. Copies are made once, and every arm makes the same updates.
task: knowledge
measure: selection_exact_match
train: train
dev: val
test: test
draws: 1
model: cross-encoder
arms:
  M1:
  M2: {settings: {generate_base: google-t5/t5-base}}
  M3: {settings: {generate_base: google-t5/t5-base, decoding: contrastive}}
  M4:
    settings: &large {base: &deberta microsoft/deberta-v3-large, detect_base: *deberta, generate_base: facebook/bart-large}
  M5: {recipe: {methods: {synonyms: {system: true}}}, share: 100%}
  M6:
    recipe: {methods: {back-translate: &german {model: "facebook/wmt19-{source}-{target}", pivots: [de], system: true}}}
    share: 100%
  M7: {recipe: {methods: {back-translate: {<<: *german, pivots: [ru]}}}, share: 100%}
  M8:
    recipe:
      methods:
        back-translate:
          pivots: [{there: Helsinki-NLP/opus-mt-tc-big-en-ko, back: Helsinki-NLP/opus-mt-ko-en}]
          system: true
    share: 100%
  M9: &words
    recipe:
      combine: false
      methods: {contextual-substitute: &roberta {model: FacebookAI/roberta-large}, contextual-insert: *roberta}
    copies: 2
    share: 100%
  M10: {recipe: {combine: false, methods: {contextual-substitute: , contextual-insert: }}, copies: 4, share: 100%}
  M11: {<<: *words, copies: 4}
  M12: {<<: *words, copies: 6}
  M13: {<<: *words, copies: 6, settings: *large}
  M14: &both
    recipe:
      combine: false
      methods: &both-methods
        contextual-substitute: {<<: *roberta, weight: 0.75}
        contextual-insert: {<<: *roberta, weight: 0.75}
        back-translate: {<<: *german, pivots: [de, ru], weight: 0.5}
    copies: 8
    share: 100%
  M15: {<<: *both, settings: *large}
  M16: {<<: *both, settings: {<<: *large, decoding: contrastive}}
  M17: &all
    recipe: {combine: false, methods: {<<: *both-methods, entities: {find: [knowledge], weight: 0.25}}}
    copies: 9
    share: 100%
  M18: {<<: *all, settings: *large}

quoted:
  - {label: M1, source: &official "The organisers' scores on the test set", scores: {all: 0.3906}}
  - {label: M15, source: *official, scores: {all: 0.5130}}
  - {label: M17, source: *official, scores: {all: 0.4041}}

profiles:
  published:  # as above
  contrastive:
    title: Contrastive search for knowledge-grounded responses
    description: The paper's five pairs of penalty and candidates, beside beam search, on the validation set.
    measure: rouge_l
    dev: []
    test: val
    arms:
      beam:
      alpha 0.8, k 4: {settings: {decoding: contrastive, alpha: 0.8, k: 4}}
      alpha 0.6, k 5: {settings: {decoding: contrastive, alpha: 0.6, k: 5}}
      alpha 0.6, k 4: {settings: {decoding: contrastive, alpha: 0.6, k: 4}}
      alpha 0.5, k 4: {settings: {decoding: contrastive, alpha: 0.5, k: 4}}
      alpha 0.4, k 4: {settings: {decoding: contrastive, alpha: 0.4, k: 4}}
    quoted:
      - {label: "alpha 0.8, k 4", source: &table "The paper's Table 5", scores: {all: 0.1973}}
      - {label: "alpha 0.4, k 4", source: *table, scores: {all: 0.2777}}
  two-core:
    description: >-
      The default selector on a small encoder, trained on 150 validation instances with two copies of each, and tested on 300 others.
    measure: selection_f1
    train: val
    dev: []
    test: []
    test_size: 300
    shots: [150]
    draws: 1
    model: aspects
    settings: {stages: select, steps: 60, base: sentence-transformers/all-MiniLM-L6-v2, rate: 0.0002, frozen: 2}
    arms:
      none:
      synonyms: {recipe: {methods: {synonyms: {system: true}}}, <<: &twice {copies: 2, share: 100%}}
      back-translation:
        recipe: {methods: {back-translate: {model: google/flan-t5-base, pivots: [de], beams: 1, last: 2}}}
        <<: *twice
      contextual: {recipe: {methods: {contextual-substitute: {last: 2}, contextual-insert: {last: 2}}}, <<: *twice}
      entities: {recipe: {methods: {entities: {find: [knowledge]}}}, <<: *twice}
      mix:
        recipe:
          methods:
            entities: {weight: 0.5}
            phrases: {last: 2}
            contextual-substitute: {weight: 0.3, last: 2}
            contextual-insert: {weight: 0.2, last: 2}
        <<: *twice
    quoted: []
