# reparley study examples/plugin/study.yaml --data reparley-demo -o compared
version: 1
task: state
train: original
test_size: 20
shots: [10]
arms:
  none:
  typos: {recipe: {methods: {values: , typos: }}}
  texting: {recipe: {methods: {values: , texting: {rate: 0.9}}}}
profiles:
  quick: {draws: 1, settings: {steps: 50}}
