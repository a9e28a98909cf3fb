//! The unsaved maps that the map editor has sent.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::edits::{self, Edit};
use crate::formats::tdm::Document;
use crate::limits;
use crate::map::Map;

/// One state of an unsaved map.
#[derive(Clone)]
pub struct Draft {
    pub map: Arc<Map>,
    /// Every later state of any map has a higher one.
    pub revision: u64,
}

/// The unsaved ones among a map and its prefabs, by project path.
#[derive(Clone, Default)]
pub struct Drafts(BTreeMap<String, Draft>);

impl Drafts {
    /// Equal only for the same states of the same maps.
    pub fn revisions(&self) -> Vec<u64> {
        self.0.values().map(|draft| draft.revision).collect()
    }

    /// The unsaved map at `path`.
    pub fn map(&self, path: &str) -> Option<&Map> {
        self.0.get(path).map(|draft| &*draft.map)
    }

    /// What the file at `path` would hold if it were saved.
    pub fn file(&self, path: &str) -> Option<Vec<u8>> {
        self.map(path).map(|map| Document::from_map(map).to_binary())
    }
}

struct Session {
    draft: Draft,
    connection: u64,
    /// Whether the map is still the one on disk, which needs no preview.
    is_saved: bool,
}

/// The sessions, by their map's project path.
#[derive(Default)]
pub struct Sessions {
    open: BTreeMap<String, Session>,
    epochs: BTreeMap<String, u64>,
    revision: u64,
}

impl Sessions {
    /// The map editor begins again when this differs from what it was last told.
    pub fn epoch(&self, path: &str) -> u64 {
        self.epochs.get(path).copied().unwrap_or(0)
    }

    /// The revision of the latest change to any session.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Whether the map has a session.
    pub fn is_open(&self, path: &str) -> bool {
        self.open.contains_key(path)
    }

    /// What is to be shown in place of the imported map, if anything.
    pub fn draft(&self, path: &str) -> Option<Draft> {
        self.open.get(path).filter(|session| !session.is_saved).map(|session| session.draft.clone())
    }

    /// The drafts of those maps, unless none has one.
    pub fn drafts<'a>(&self, paths: impl IntoIterator<Item = &'a String>) -> Option<Drafts> {
        let drafts: BTreeMap<_, _> =
            paths.into_iter().filter_map(|path| self.draft(path).map(|draft| (path.clone(), draft))).collect();
        (!drafts.is_empty()).then_some(Drafts(drafts))
    }

    /// Ends the map's session, if it has one.
    pub fn end(&mut self, path: &str) {
        if self.open.remove(path).is_some() {
            self.raise_epoch(path);
        }
    }

    /// Has every draft built again, as after a change to a file that it may use.
    pub fn touch_all(&mut self) {
        for session in self.open.values_mut() {
            self.revision += 1;
            session.draft.revision = self.revision;
        }
    }

    pub(super) fn raise_epoch(&mut self, path: &str) {
        self.revision += 1;
        *self.epochs.entry(path.into()).or_default() += 1;
    }

    pub(super) fn begin(&mut self, path: &str, map: Map, is_saved: bool, connection: u64) -> Result<(), String> {
        if !self.is_open(path) && self.open.len() == limits::LINK_SESSIONS {
            return Err(format!("{} maps are live already", limits::LINK_SESSIONS));
        }
        self.revision += 1;
        let draft = Draft { map: Arc::new(map), revision: self.revision };
        self.open.insert(path.into(), Session { draft, connection, is_saved });
        Ok(())
    }

    /// A batch that cannot be read or applied ends the session, whose map is no longer the map editor's.
    pub(super) fn edit(&mut self, path: &str, batch: Result<Vec<Edit>, String>, connection: u64) -> Result<(), String> {
        let session = self.open.get_mut(path).filter(|session| session.connection == connection);
        let session = session.ok_or("the map has no live session")?;
        self.revision += 1;
        (session.draft.revision, session.is_saved) = (self.revision, false);
        let outcome = batch.and_then(|batch| edits::apply(Arc::make_mut(&mut session.draft.map), batch));
        outcome.inspect_err(|_| self.end(path))
    }

    pub(super) fn end_all_of(&mut self, connection: u64) {
        let ended: Vec<_> = self.open.extract_if(.., |_, session| session.connection == connection).collect();
        ended.iter().for_each(|(path, _)| self.raise_epoch(path));
    }
}
