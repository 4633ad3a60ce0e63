# reparley study benchmarks/studies/sgd_few_shot.yaml --data SGD_FOLDER -o DIR
version: 1
title: Ten dialogues of one SGD service
description: >-
  The default tracker learns one service from dialogues that are about nothing else, and is tested on 100 others.
task: state
train: train
test_size: 100
groups:
  Restaurants_1: {service: Restaurants_1}
  Events_2: {service: Events_2}
  Flights_1: {service: Flights_1}
shots: [10, 20, 50, 100]
draws: 3
drawn_once: [20, 100]
arms:
  no augmentation:
  default recipe: {recipe: default, shots: [10]}

profiles:
  plenty:
    title: 250 dialogues of one SGD service
    shots: [250]
    draws: 1
    drawn_once: []
    arms:
      no augmentation:
      default recipe: {recipe: default}
