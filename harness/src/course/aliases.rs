//! Makes up names for public pages. Without the store's key, nobody can tell whose a name is.

use std::collections::BTreeSet;

use boardjudge_base::provenance::sha256;

const WORDS: [&str; 3] = [
    "Agile Alert Bold Brave Bright Brisk Calm Careful Cheerful Clever Curious Daring Eager Fearless Friendly Gentle \
     Jolly Keen Lively Lucky Merry Mighty Nimble Patient Playful Polite Proud Quiet Spirited Steady Thoughtful Witty",
    "Alpine Arctic Autumn Bay Canyon Cave Coastal Desert Dune Fjord Garden Glacier Harbour Highland Island Jungle \
     Lagoon Midnight Mountain Night Ocean Orchard Polar Prairie Reef Sunrise Sunset Tidal Tropical Tundra Valley Volcano",
    "Albatross Alpaca Antelope Badger Bison Buffalo Camel Caribou Cheetah Condor Cormorant Coyote Cricket Dolphin \
     Dragonfly Eagle Egret Elk Falcon Ferret Firefly Flamingo Gazelle Gecko Giraffe Hedgehog Heron Ibex Ibis Iguana \
     Jaguar Kestrel Kingfisher Koala Lemur Leopard Llama Lobster Lynx Magpie Marmot Meerkat Moose Narwhal Ocelot \
     Octopus Osprey Otter Owl Panda Panther Pelican Penguin Puffin Puma Seal Squirrel Stork Tapir Tiger Toucan Turtle \
     Walrus Zebra",
];

/// After so many names that were taken, a number is added.
const PLAIN_ATTEMPTS: usize = 20;

/// The alias for this ID, which is added to `taken`. It stays the same as long as those who came earlier do.
pub(super) fn generate(key: &str, id: &str, taken: &mut BTreeSet<String>) -> String {
    let name = |attempt: usize| {
        let word = |(place, list): (usize, &&'static str)| {
            let digest = sha256(format!("{key} {attempt} {place} {id}"));
            let number = usize::from_str_radix(&digest[..4], 16).expect("a digest is hexadecimal");
            let words: Vec<&str> = list.split_whitespace().collect();
            words[number % words.len()]
        };
        let name = WORDS.iter().enumerate().map(word).collect::<Vec<_>>().join(" ");
        if attempt < PLAIN_ATTEMPTS { name } else { format!("{name} {attempt}") }
    };
    (0..).map(name).find(|name| taken.insert(name.clone())).expect("there is no end of attempts")
}
