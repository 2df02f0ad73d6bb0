# These scenarios are model-written.
- key: scenario_1
  summary: Hugo's flatmate is moving out. He asks Selin whether any of her friends needs a room.
  topics: [home, friends]
  chats_wanted: 2
  roles:
    - {name: Hugo, gender: male}
    - {name: Selin, gender: female, notes: "Two of your friends are looking, and one has a dog."}

- key: scenario_2
  summary: Bea and Tariq are arranging a class reunion. They go through who lives where now.
  topics: [school, parties]
  chats_wanted: 2
  roles:
    - {name: Bea, gender: female, notes: You would like to invite a teacher too.}
    - {name: Tariq, gender: male}

- key: scenario_3
  summary: Ingrid's aunt and uncle land tomorrow. She asks her brother Nils who can fetch them.
  topics: [family, travel]
  chats_wanted: 2
  roles:
    - {name: Ingrid, gender: female}
    - {name: Nils, gender: male, notes: You have lent your car to a neighbour.}

- key: scenario_4
  summary: Chen wants Friday off. He asks Rosa which of their colleagues might swap with him.
  topics: [work, favours]
  chats_wanted: 2
  roles:
    - {name: Chen, gender: male}
    - {name: Rosa, gender: female, notes: The manager has complained about swaps.}

- key: scenario_5
  summary: Femi is new in town and has toothache. He asks Judith where she and her children go.
  topics: [health, neighbours]
  chats_wanted: 2
  roles:
    - {name: Femi, gender: male}
    - {name: Judith, gender: female, notes: Your old dentist has just retired.}

- key: scenario_6
  summary: The drummer has left Maya's band before a concert. She and Pavel look for another.
  topics: [music, friends]
  chats_wanted: 2
  roles:
    - {name: Maya, gender: female}
    - {name: Pavel, gender: male, notes: "Your cousin plays, but lives an hour away."}
