//! Notices changes on disk that the editor does not report, by comparing sizes and times.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{Sender, channel};
use std::time::{Duration, SystemTime};

use rustc_hash::FxHashMap;

use super::{Change, Event};
use crate::config::is_config_file;
use crate::source::Language;
use crate::workspace::{is_foreign, shapes_project};

const SHORTEST_PAUSE: Duration = Duration::from_secs(2);
/// About a hundred times what it takes to look at a file.
const PAUSE_PER_FILE: Duration = Duration::from_micros(500);

#[derive(Clone, Default, PartialEq)]
pub struct Watched {
    pub folders: Vec<PathBuf>,
    /// They need not exist.
    pub files: Vec<PathBuf>,
    /// Whether to look at intervals, and not only when asked.
    pub is_regular: bool,
}

/// `None` for a file that is not there.
type Stamp = Option<(SystemTime, u64)>;

pub struct Poller {
    orders: Sender<Watched>,
    watched: Watched,
}

impl Poller {
    pub(super) fn start(events: Sender<Event>) -> std::io::Result<Self> {
        let (orders, inbox) = channel::<Watched>();
        let mut last = Scan { stamps: FxHashMap::default(), folders: Vec::new(), began: SystemTime::now() };
        std::thread::Builder::new().name("poller".to_owned()).spawn(move || {
            let (mut watched, mut pause) = (Watched::default(), SHORTEST_PAUSE);
            loop {
                let order = if watched.is_regular {
                    inbox.recv_timeout(pause.max(SHORTEST_PAUSE)).ok()
                } else {
                    inbox.recv().ok()
                };
                watched = order.into_iter().chain(inbox.try_iter()).last().unwrap_or(watched);
                let scan = Scan::new(&watched);
                pause = PAUSE_PER_FILE * scan.stamps.len() as u32;
                let changed = scan.changes_since(&last);
                last = scan;
                if !changed.is_empty() {
                    events.send(Event::Change(Change::OnDisk(changed))).ok();
                }
                // Where there are no tools, not even opening one file after another may cost much.
                if !watched.is_regular {
                    std::thread::sleep(pause);
                }
            }
        })?;
        Ok(Self { orders, watched: Watched::default() })
    }

    pub fn watch(&mut self, watched: Watched) {
        if watched != self.watched {
            self.watched = watched;
            self.look_now();
        }
    }

    pub fn look_now(&self) {
        self.orders.send(self.watched.clone()).ok();
    }
}

struct Scan {
    stamps: FxHashMap<PathBuf, Stamp>,
    folders: Vec<PathBuf>,
    began: SystemTime,
}

impl Scan {
    fn new(watched: &Watched) -> Self {
        let began = SystemTime::now();
        let files = watched.folders.iter().flat_map(|folder| files_under(folder)).chain(watched.files.iter().cloned());
        let stamps = files.map(|path| (stamp(&path), path)).map(|(stamp, path)| (path, stamp)).collect();
        Self { stamps, folders: watched.folders.clone(), began }
    }

    fn changes_since(&self, last: &Self) -> Vec<PathBuf> {
        let has_changed = |path: &Path, now: &Stamp| match last.stamps.get(path) {
            Some(before) => before != now,
            // It is new, or newly watched. The analysis may then have read it before this change.
            None => {
                now.is_some_and(|(time, _)| time >= last.began || last.folders.iter().any(|it| path.starts_with(it)))
            }
        };
        let changed = self.stamps.iter().filter(|(path, now)| has_changed(path, now));
        let gone =
            last.stamps.iter().filter(|(path, before)| !self.stamps.contains_key(*path) && **before != stamp(path));
        changed.chain(gone).map(|(path, _)| path.clone()).collect()
    }
}

fn stamp(path: &Path) -> Stamp {
    let metadata = std::fs::metadata(path).ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

fn files_under(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let is_own = |entry: &ignore::DirEntry| {
        let is_folder = entry.file_type().is_some_and(|kind| kind.is_dir());
        !is_folder || !(is_foreign(&entry.file_name().to_string_lossy()) || entry.path().join("CACHEDIR.TAG").exists())
    };
    let mut walk = ignore::WalkBuilder::new(folder);
    walk.standard_filters(false).git_ignore(true).require_git(false).filter_entry(is_own);
    walk.build().flatten().map(ignore::DirEntry::into_path).filter(|path| can_matter(path))
}

/// Whether a file may bear on a project that has not read it.
pub fn can_matter(path: &Path) -> bool {
    Language::of(path).is_some() || shapes_project(path) || is_config_file(path)
}
