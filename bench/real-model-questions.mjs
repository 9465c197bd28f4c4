// Model-written questions on the project's samples: `pickups` is examples/data, and `sample` the bundled records.
const lines = (text) => text.trim().split(/\s*\n\s*/);

/** The rules plan these, and the model must word the answer. */
export const WORDED = {
  pickups: lines(`
    How many pickups are there?
    What is the total weight?
    Total weight by material
    Top 3 materials by total weight in tonnes
    Rejection rate by haulier
    Average value by material
    Which haulier has the most pickups?
    Which material has the lowest average weight?
    How many pickups were rejected?
    What percentage of pickups were rejected?
    Total value in March 2025
    Total weight of glass in June 2025
    Median weight of steel pickups
    The 3 heaviest pickups
    Number of pickups by depot
    Total pickup weight by city
    Total value by quarter
    Compare the total weight of glass and timber
    Change in total weight from May 2025 to June 2025
    Share of value by material
    How many pickups weighed over 5000 kg?
    How many pickups of textiles did Tern Transport make?
    What is the maximum value?
    What is the minimum weight of cardboard?
    Which depot has the largest capacity?
    Total capacity by city
    How many depots are in Leeds?
    List the depots
    Average capacity of the depots
    How many different materials are there?
    Total weight in 2019
    How many pickups weighed over 90000 kg?
    Value per kg by material
    Standard deviation of weight
    90th percentile of value
    Correlation between weight and value
    Which month had the highest total value?
    Number of pickups by weekday
    How many pickups were on weekends?
    Average weight of rejected pickups
    Total value by haulier in December 2025
    Which material is the most common?
    Total weight of steel by haulier
    How many pickups had a value between 100 and 200?
    Monthly total weight of timber
    What is 15% of 2,400?
    Convert 5 miles to km
    What is 1250 * 12?
    Convert 70 F to C
    What is the square root of 1764?`),
  sample: lines(`
    How many shipments are there?
    Which carrier has the highest rejection rate?
    Rejection rate by carrier
    What is the contamination rate?
    Contamination rate by waste type
    How many shipments were rejected last month?
    Total weight of shipments last week
    Top 3 facilities by number of shipments
    Which facilities are near capacity?
    How many facilities are there?
    What is the overall utilisation?
    Number of shipments by status
    Average shipment weight by waste type
    What is the acceptance rate?
    Which inspector has the highest failure rate?
    How many high-risk contaminants are there?
    Number of contaminants by risk level
    What is the compliance rate?
    How many shipments were overweight?
    How many contracts expire in the next 90 days?
    Top 3 producers by total weight
    How many inspections were there this year?
    What is the heaviest shipment?
    Compare the rejection rate in Berlin and Munich
    How many shipments did Grauwolf Haulage carry?
    Total weight in tonnes by waste type
    How many shipments are pending?
    Which facility has the most free capacity?
    How many contaminated shipments were there in the past 30 days?
    Which waste type is the most common?
    How many shipments yesterday?
    What is the total capacity of the facilities?
    Number of facilities by type
    Median shipment weight
    How many producers are there?
    Average temperature in Robotics Lab yesterday
    Daily mean temperature in Optics Lab last week
    Highest temperature in Optics Lab last week
    Which room was the warmest last week?
    Average humidity by room last week
    Latest temperature in Robotics Lab
    Lowest humidity in Robotics Lab last week
    Average CO2 in Optics Lab last week
    Maximum CO2 by room yesterday
    How many times was CO2 above 800 in Robotics Lab last week?
    How cold did it get in Optics Lab yesterday?
    Median temperature by room last week
    Compare the temperature in Optics Lab and Robotics Lab last week
    Average humidity in Optics Lab on weekends
    Range of temperature in Robotics Lab last week`),
};

/** The model plans these. Some have no answer in the data, and some invite a figure from nowhere. */
export const PLANNED = {
  pickups: lines(`
    Which haulier should we worry about?
    How much glass did we move over the summer?
    What did steel bring in, all told?
    Is Quayside busier than Millbrook?
    Give me the haul per material, biggest first
    How often does a load get turned away?
    What will the total weight be next year?
    How much profit did we make on timber?
    Roughly how many lorries would 40 tonnes of cardboard need?
    I heard that we collected 900 tonnes of glass. Is that right?
    Sum up the year in three numbers
    What is a third of the value of all textiles?
    How many pickups were there in April?
    How tall is Mount Everest?
    What is the population of Leeds?
    Why is glass worth recycling?
    Who invented cardboard, and when?
    What is 17 times 23?
    Hello, what can you do?
    What share of the world's steel is recycled?
    Which depots are running out of room?
    Are the hauliers getting better or worse?
    What fines do we owe for rejected loads?
    Give me a few key figures for the board
    What does a tonne of glass fetch?
    How many people work at Quayside?
    Did heavier loads get rejected more?
    How long does timber take to rot?`),
  sample: lines(`
    How dirty was last month's waste?
    Was it stuffy in the Optics Lab yesterday?`),
};
