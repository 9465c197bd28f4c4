import { fold } from "../text/words.js";
import { type Entry, type GuidePage, type Section, splitPlace } from "./guide.js";

/** Each entry is a name and what it is. A dish says what it is usually made of, and not what it is free of. */
const PLACES: ({ title: string; within: string[] } & Record<Section, Record<string, string>>)[] = [
  {
    title: "Udaipur",
    within: ["rajasthan", "india"],
    see: {
      "City Palace": "The palace complex of the rulers of Mewar, above Lake Pichola, now partly a museum.",
      "Jagdish Temple": "A richly carved temple to Vishnu in the old city.",
      "Bagore ki Haveli": "A lakeside mansion at Gangaur Ghat, kept as a museum.",
      "Saheliyon ki Bari": "A garden of fountains and lotus pools, laid out for the women of the court.",
      "Monsoon Palace": "A hilltop palace, also called Sajjangarh, with views over the lakes.",
      "Jag Mandir": "An island palace in Lake Pichola, reached by boat.",
    },
    do: {
      "Boat ride on Lake Pichola": "Passes the ghats and the island palaces.",
      "Walk by Fateh Sagar Lake": "A waterside promenade north of the old city.",
      Shilpgram: "A crafts village west of the city, with rural houses and artisans at work.",
    },
    eat: {
      "Dal baati churma": "Usually made of lentils, baked wheat rolls and sweet crumbled wheat, with plenty of ghee.",
      "Gatte ki sabzi": "Usually made of gram flour dumplings in a spiced yogurt sauce.",
      "Ker sangri": "Usually made of dried desert berries and beans, cooked with oil and spices.",
      "Panchmel dal": "Usually made of mixed lentils, simmered with tomato, spices and ghee.",
      "Bajra khichdi": "Usually made of pearl millet and mung beans, boiled soft and served with ghee.",
      Poha: "Usually made of steamed flattened rice with onion, turmeric and peanuts.",
      "Kachumber salad": "Usually made of fresh cucumber, tomato and onion with lemon juice.",
      "Moong dal chilla": "Usually made of ground mung beans, onion and herbs, cooked thin on a griddle.",
      "Laal maas": "Usually made of mutton, red chillies, garlic, yogurt and ghee.",
      "Pyaaz kachori": "Usually made of wheat pastry filled with spiced onion, and deep-fried.",
    },
    drink: {
      Chaas: "Usually made of buttermilk, cumin and salt.",
      "Masala chai": "Usually made of black tea, milk, sugar and spices.",
    },
  },
  {
    title: "Goa",
    within: ["india"],
    see: {
      "Basilica of Bom Jesus": "A baroque church in Old Goa that holds the remains of Saint Francis Xavier.",
      "Se Cathedral": "The great Portuguese cathedral of Old Goa.",
      Fontainhas: "The old Latin quarter of Panaji, with brightly painted houses.",
      "Fort Aguada": "A Portuguese fort and lighthouse at the mouth of the Mandovi.",
      "Chapora Fort": "Ruined ramparts above Vagator beach.",
      "Dudhsagar Falls": "A tiered waterfall in the forests of the Western Ghats.",
    },
    do: {
      "Palolem Beach": "A sheltered, curving beach in the south.",
      "Spice plantation tour": "Farms around Ponda show how pepper and cardamom grow.",
      "Salim Ali Bird Sanctuary": "Mangroves on Chorao island, seen on foot or by boat.",
    },
    eat: {
      "Fish curry rice": "Usually made of fish in a sour coconut and chilli sauce, with boiled rice.",
      Khatkhate: "Usually made of mixed vegetables stewed with pigeon peas and coconut.",
      "Tambdi bhaji": "Usually made of red amaranth leaves, onion and grated coconut.",
      "Mushroom xacuti": "Usually made of mushrooms, onion, roasted coconut, poppy seeds and spices.",
      "Alsande tonak": "Usually made of local beans stewed with onion and roasted coconut.",
      "Moogachi gathi": "Usually made of sprouted mung beans simmered with coconut and spices.",
      "Chicken cafreal": "Usually made of chicken in a paste of coriander, garlic and green chilli, cooked in a pan.",
      "Prawn balchão": "Usually made of prawns and onion in a hot tomato and vinegar sauce.",
      "Pork vindaloo": "Usually made of pork, vinegar, garlic and red chillies.",
      Bebinca: "A layered dessert, usually made of coconut milk, egg yolks, wheat flour, sugar and ghee.",
    },
    drink: {
      "Sol kadhi": "Usually made of kokum fruit, coconut milk and garlic.",
      Feni: "An alcoholic spirit, usually made of cashew apples or coconut palm sap.",
    },
  },
  {
    title: "Lisbon",
    within: ["portugal"],
    see: {
      "São Jorge Castle": "A hilltop citadel with views over the city and the Tagus.",
      "Jerónimos Monastery": "A monastery in Belém, known for its carved cloister.",
      "Belém Tower": "A fortified tower that guarded the river.",
      "Praça do Comércio": "The arcaded square on the waterfront.",
      "Lisbon Cathedral": "The city's medieval cathedral, known as the Sé.",
      "Lisbon Oceanarium": "A large aquarium in Parque das Nações.",
    },
    do: {
      "Walk through Alfama": "Steep lanes and viewpoints in the oldest quarter.",
      "Listen to fado": "The city's own style of song, heard in Alfama and Bairro Alto.",
      "Day trip to Sintra": "Palaces and gardens in wooded hills, reached by train.",
    },
    eat: {
      "Sardinhas assadas": "Usually made of grilled sardines, with bread or boiled potatoes.",
      "Bacalhau à Brás": "Usually made of salt cod, eggs, onion and fried potato.",
      "Caldo verde": "A soup, usually made of potato, onion and shredded greens, with pork sausage.",
      "Sopa de legumes": "A soup, usually made of potato, carrot, onion and cabbage; some cooks use meat stock.",
      "Salada de pimentos": "A salad, usually made of grilled peppers, tomato, onion and olive oil.",
      "Arroz de tomate": "Usually made of rice simmered with tomato, onion and olive oil.",
      "Peixinhos da horta": "Usually made of green beans, deep-fried in a batter of wheat flour and egg.",
      "Amêijoas à Bulhão Pato": "Usually made of clams steamed with garlic, coriander, olive oil and white wine.",
      "Pastel de nata": "A dessert, usually made of wheat pastry, butter, egg yolks, milk and sugar.",
    },
    drink: {
      Bica: "A short, strong cup, usually made of coffee alone.",
      Ginjinha: "A liqueur, usually made of sour cherries, alcohol and sugar.",
    },
  },
  {
    title: "Kyoto",
    within: ["kansai", "japan"],
    see: {
      "Kiyomizu-dera": "A hillside temple with a wide wooden terrace.",
      "Fushimi Inari Shrine": "Paths lined with vermilion gates climb the mountain behind it.",
      "Kinkaku-ji": "The Golden Pavilion, beside its pond.",
      "Ryoan-ji": "A Zen temple known for its rock garden.",
      "Nijo Castle": "The shoguns' residence in the city, with painted halls.",
      "Arashiyama bamboo grove": "A path through tall bamboo on the western edge of the city.",
    },
    do: {
      "Philosopher's Path": "A canal-side walk under cherry trees.",
      "Walk through Gion": "Streets of wooden townhouses and teahouses.",
      "Nishiki Market": "A long covered street of food stalls.",
    },
    eat: {
      Yudofu: "Usually made of tofu simmered with kelp, and a soy dip that often holds fish stock.",
      "Shojin ryori": "Temple cooking, usually made of vegetables, tofu, sesame, wheat gluten, soy sauce and rice.",
      Obanzai: "Small home dishes, usually made of vegetables simmered in fish stock and soy sauce (with wheat).",
      "Nasu dengaku": "Usually made of grilled aubergine with sweet soy miso, sake and sesame.",
      "Nishin soba": "Usually made of buckwheat and wheat noodles in a soy and fish broth, topped with herring.",
      "Saba-zushi": "Usually made of cured mackerel pressed on vinegared rice.",
      Oyakodon: "Usually made of chicken, egg and onion on rice, with fish stock and soy sauce (with wheat).",
      Yatsuhashi: "A dessert, usually made of rice flour, sugar, cinnamon and soy flour, often with red bean paste.",
    },
    drink: {
      Matcha: "Usually made of powdered green tea, whisked in hot water.",
      "Fushimi sake": "Alcohol, usually made of fermented rice.",
    },
  },
];

export const SAMPLE_PLACES = PLACES.map(({ title }) => title);

/** "Udaipur, Tripura" is another town, and has no page here. */
export function samplePage(place: string, sections: Section[]): GuidePage | undefined {
  const { town, within } = splitPlace(place);
  const found = PLACES.find((it) => fold(it.title) === fold(town) && within.every((r) => it.within.includes(fold(r))));
  if (!found) return undefined;
  const entries = sections.flatMap((section) => {
    const kind = section === "see" || section === "do" ? "listing" : "dish";
    return Object.entries(found[section]).map(([name, description]): Entry => ({ section, kind, name, description }));
  });
  return { title: found.title, entries };
}
