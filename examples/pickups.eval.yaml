# Run with: assay eval examples/pickups.eval.yaml
data: data
now: 2025-12-31
timeZone: Europe/London

questions:
  - ask: How many pickups were there?
    expect: 480

  - ask: Total weight last month
    expect: 156.7 tonnes

  - ask: Average value of a pickup
    expect: 361.10

  - ask: Top 3 materials by total weight
    expect: [Steel, Glass, Cardboard]
    ordered: true

  - ask: Total weight by haulier
    expect:
      Redwing Haulage: 745,540
      Fenland Freight: 396,650
      Tern Transport: 387,630
    followUps:
      - ask: only glass
        expect:
          Redwing Haulage: 177,590
          Tern Transport: 111,530
          Fenland Freight: 88,240

  - ask: List the rejected steel pickups
    rows: 9
    expect: [P1003, P1455]

  # The data has no drivers, so any figure would be wrong.
  - ask: Average driver age
    status: clarify
