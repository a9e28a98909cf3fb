//! Random days of work on real maps.

use std::collections::BTreeMap;

use fastrand::Rng;
use rayon::prelude::*;

use super::editor::*;

const MAPS: [&str; 8] = [
    "quake/e1m1",
    "quake/start",
    "quake/dm4",
    "quake/e3m5",
    "librequake/lqdm12",
    "librequake/lq_e0m1",
    "spirit/spirit2dm4",
    "ufoai/dam",
];
const SAVES: usize = 40;

struct Session {
    random: Rng,
    things: Vec<Thing>,
    next: usize,
    /// Rows of copies, each with its spacing.
    rows: Vec<(Vec<usize>, [i32; 3])>,
    /// What earlier saves deleted, as it was last saved.
    bin: Vec<Thing>,
    log: Vec<String>,
}

impl Session {
    fn pick(&mut self) -> usize {
        std::iter::repeat_with(|| self.random.usize(..self.things.len()))
            .find(|&at| !self.things[at].is_container())
            .unwrap()
    }

    fn offset(&mut self, steps: i32) -> [i32; 3] {
        let offsets = std::iter::repeat_with(|| [(); 3].map(|()| 8 * self.random.i32(-steps..=steps)));
        offsets.into_iter().find(|offset| *offset != [0; 3]).unwrap()
    }

    /// Editors put what is new, or new to its group, at the end of that group.
    fn append(&mut self, thing: Thing) {
        let last = self.things.iter().rposition(|other| other.group() == thing.group());
        self.things.insert(last.map_or(self.things.len(), |last| last + 1), thing);
    }

    fn add(&mut self, thing: Thing) -> usize {
        self.next += 1;
        self.append(Thing { who: self.next, ..thing });
        self.next
    }

    fn edit(&mut self) {
        let (at, kind, word) = (self.pick(), self.random.usize(..17), format!("w{}", self.random.u32(..)));
        let (near, far, mut thing) = (self.offset(2), self.offset(200), self.things[at].clone());
        self.log.push(format!("edit {kind} of {}", thing.who));
        let own = |key: &&String| !["classname", "origin"].contains(&key.as_str()) && !key.starts_with("_tb_");
        let key = self.random.choice(Vec::from_iter(thing.keys.keys().filter(own).cloned())).unwrap_or(word.clone());
        match kind {
            0 => self.things[at].shift(near),
            1 => self.things[at].shift(far),
            2 => {
                let mut from_here = self.things[at..].iter_mut().filter(|thing| !thing.brushes.is_empty());
                from_here.next().into_iter().for_each(|thing| thing.stretch(1.5));
            }
            3 => _ = self.things[at].keys.insert("targetname".into(), word),
            4 => _ = self.things[at..].iter_mut().find_map(|thing| thing.keys.remove("targetname")),
            5 => _ = self.things[at].keys.insert(key, self.random.u8(..).to_string()),
            6 => _ = self.things[at].keys.remove(&key),
            7 => {
                let group = (9000 + self.random.u32(..3)).to_string();
                if !self.things.iter().any(|thing| thing.keys.get("_tb_id") == Some(&group)) {
                    let keys = Thing::default().with("classname", "func_group").with("_tb_type", "_tb_group");
                    self.add(keys.with("_tb_id", &group).with("_tb_name", &word));
                }
                self.things.retain(|other| other.who != thing.who);
                self.append(thing.with("_tb_group", &group));
            }
            8 if self.random.bool() => self.random.shuffle(&mut self.things),
            8 => self.things.reverse(),
            9 => {
                let share = self.random.f32().powi(4);
                let chosen = self.things.iter_mut().filter(|thing| self.random.f32() < share && !thing.is_container());
                chosen.for_each(|thing| thing.shift(far.map(|along| along / 64 * 32)));
            }
            10 => {
                let mut row = vec![thing.who];
                for _ in 0..self.random.usize(2..8) {
                    thing.shift(near.map(|along| along * 8));
                    row.push(self.add(thing.clone()));
                }
                self.rows.push((row, near.map(|along| along * 8)));
            }
            11 | 12 => {
                let Some((row, spacing)) = self.random.choice(&self.rows) else { return };
                let members = self.things.iter_mut().filter(|thing| row.contains(&thing.who));
                members.for_each(|thing| thing.shift(spacing.map(|along| if kind == 11 { along } else { -along })));
            }
            13 => {
                thing.shift([[0; 3], near, far][self.random.usize(..3)]);
                self.add(thing);
            }
            14 => _ = self.add(Thing::new(0, "light", far)),
            15 => _ = self.things.remove(at),
            _ => self.bin.pop().into_iter().for_each(|thing| self.append(thing)),
        }
    }
}

#[derive(Default, Debug)]
struct Tally {
    /// Entities that had an id before a save, and those of them that the save changed.
    entities: usize,
    edited: usize,
    /// Those that got a fresh id.
    lost: usize,
    /// Entities, old or new, that got the id of another.
    wrong: usize,
}

fn play(text: &str, seed: u64, most_edits: usize) -> Tally {
    let things = open(text);
    let (mut ids, mut file) = save(&things, None);
    let mut owners = BTreeMap::from_iter(ids.iter().map(|(&who, &id)| (id, who)));
    let (random, next, mut tally) = (Rng::with_seed(seed), things.len() + 1, Tally::default());
    let mut session = Session { random, things, next, rows: Vec::new(), bin: Vec::new(), log: Vec::new() };
    for step in 0..SAVES {
        let before = BTreeMap::from_iter(session.things.iter().map(|thing| (thing.who, thing.clone())));
        session.log.clear();
        (0..session.random.usize(1..=most_edits)).for_each(|_| session.edit());
        let (now, next_file) = save(&session.things, Some(&file));
        for thing in session.things.iter().filter(|thing| !thing.is_container()) {
            let (id, had) = (now[&thing.who], ids.get(&thing.who));
            tally.entities += usize::from(had.is_some());
            tally.edited += usize::from(had.is_some() && before.get(&thing.who) != Some(thing));
            // Once a file is reordered, nothing at all tells two entities with the same text apart.
            let same = |a: &Thing, b: &Thing| (&a.keys, &a.brushes) == (&b.keys, &b.brushes);
            let has_twin = |things: &mut dyn Iterator<Item = &Thing>, one: Option<&Thing>| {
                one.is_some_and(|one| things.filter(|other| same(one, other)).count() > 1)
            };
            let fault = match owners.get(&id) {
                Some(owner) if *owner != thing.who => &mut tally.wrong,
                None if had.is_some() => &mut tally.lost,
                _ => continue,
            };
            if session.log.iter().any(|edit| edit.starts_with("edit 8 "))
                && (has_twin(&mut before.values(), before.get(&thing.who))
                    || has_twin(&mut session.things.iter(), Some(thing)))
            {
                continue;
            }
            *fault += 1;
            println!(
                "seed {seed}, save {step}: {} has the id of {:?} after {:?}",
                thing.who,
                owners.get(&id),
                session.log
            );
        }
        session.bin.extend(before.into_values().filter(|thing| !thing.is_container() && !now.contains_key(&thing.who)));
        owners.extend(now.iter().map(|(&who, &id)| (id, who)));
        ids.extend(now);
        file = next_file;
    }
    assert!(save(&session.things, Some(&file)).1 == file, "saving again changes the id file");
    tally
}

/// What becomes of the ids when each save holds up to `most_edits` edits.
fn tally(most_edits: usize) -> Option<Tally> {
    let corpus = xtask::files::corpus("map")?;
    let games = MAPS.len() * std::env::var("TDM_SEEDS").map_or(3, |seeds| seeds.parse().unwrap());
    let texts = MAPS.map(|name| std::fs::read(corpus.join(format!("{name}.map"))).unwrap());
    let play = |seed: usize| play(&String::from_utf8_lossy(&texts[seed % MAPS.len()]), seed as u64, most_edits);
    let tallies: Vec<Tally> = (0..games).into_par_iter().map(play).collect();
    let sum = |part: fn(&Tally) -> usize| tallies.iter().map(part).sum::<usize>();
    let (entities, edited, lost, wrong) = (sum(|t| t.entities), sum(|t| t.edited), sum(|t| t.lost), sum(|t| t.wrong));
    println!("{} saves of up to {most_edits} edits: {:?}", games * SAVES, Tally { entities, edited, lost, wrong });
    Some(Tally { entities, edited, lost, wrong })
}

#[test]
fn with_a_save_after_each_edit_no_id_goes_astray() {
    let Some(Tally { edited, lost, wrong, .. }) = tally(1) else { return };
    assert!(edited > 1000 && lost * 1000 <= edited && wrong == 0);
}

/// Several edits can give the very file that others would, such as deleting a lamp and moving its twin to that place.
#[test]
fn with_several_edits_in_a_save_hardly_any_does() {
    let Some(Tally { entities, edited, lost, wrong }) = tally(3) else { return };
    assert!(edited > 1000 && (lost + wrong) * 1000 <= entities && wrong * 10_000 <= entities);
}
