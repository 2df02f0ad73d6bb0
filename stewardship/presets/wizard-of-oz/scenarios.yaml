# These scenarios are model-written.
- key: scenario_1
  summary: Dana's brother is visiting, and she is short of money.
  chats_wanted: 20
  roles:
    - name: Dana
      gender: female
      kind: user
      goals: [Find a cheap Thai place, Get its address]
    - name: Assistant
      kind: wizard

- key: scenario_2
  summary: Felix's mother turns sixty, and the family loves the sea.
  chats_wanted: 20
  roles:
    - name: Felix
      gender: male
      kind: user
      goals: [Find seafood by the harbour, Book for five]
    - name: Assistant
      kind: wizard

- key: scenario_3
  summary: Two of Noor's colleagues arrive hungry on the last train.
  chats_wanted: 20
  roles:
    - name: Noor
      gender: female
      kind: user
      goals: ["Find a place open after 23:00", Get its number]
    - name: Assistant
      kind: wizard

- key: scenario_4
  summary: Tomas takes his niece out. She eats no meat.
  chats_wanted: 20
  roles:
    - name: Tomas
      gender: male
      kind: user
      goals: [Find a vegetarian place, Learn when it closes]
    - name: Assistant
      kind: wizard
