//! One thing that is wrong with a map, and what to do about it.

use std::fmt::{self, Write};

use serde::{Deserialize, Serialize};

/// How much a problem costs.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    /// Nothing is wrong, but the user may wonder.
    Note,
    /// The scene was built, with a substitute or without a detail.
    Warning,
    /// The map, or something that its author placed in it, is not in the scene.
    Error,
}

macro_rules! kinds {
    ($($kind:ident: $severity:ident, $remedy:literal;)*) => {
        /// The sort of a problem, which fixes its severity and its remedy.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub enum Kind {
            $(#[doc = $remedy] $kind,)*
        }

        impl Kind {
            fn advice(self) -> (Severity, &'static str) {
                match self {
                    $(Self::$kind => (Severity::$severity, $remedy),)*
                }
            }
        }
    };
}

kinds! {
    Unreadable: Error, "Check that the file exists and can be read.";
    Unwritable: Error, "Check that the disk has room, the folder can be written to, and no other program holds the file.";
    SceneKept: Error, "It follows the map again at the next good save.";
    Stale: Error, "Select it in the FileSystem dock, and press Reimport in the Import dock.";
    Unfitted: Error, "Make it writable, or check it out in your version control.";
    Incomplete: Error, "Restore the damaged file, or save it again from the map editor.";
    PostImport: Error, "Mend the script, or clear scene/post_import_script in the Import dock.";
    Vanished: Note, "Scripts that refer to them by name need updating.";
    BadIdFile: Error, "Restore it from version control, or mend it. Without it, entities that were edited get new ids.";
    IdConflict: Warning, "An import in Godot writes it again without the conflict; then commit it.";
    IdsNotSaved: Warning, "Make it writable, or check it out in your version control.";
    Syntax: Error, "Mend the file at that place, or save it again from the map editor.";
    ForeignFormat: Error, "Only TrenchDot, Quake-family and Hammer maps can be read.";
    NotALevel: Note, "To leave it alone, choose \"Keep File\" or \"Skip File\" for it in the Import dock.";
    Guessed: Note, "If that is wrong, rename the texture.";
    Hidden: Note, "To have it built, show it in Hammer and save the map.";
    RepeatedKey: Note, "Delete the other in a text editor: TrenchBroom would keep the first.";
    Corrupt: Error, "Restore the file from a backup, or save it again from the map editor.";
    TooNew: Error, "Update TDM Importer.";
    OverLimit: Error, "Split the map, or make that part smaller.";
    Damaged: Warning, "Restore the file from a backup, or save it again from the map editor.";
    NotUnicode: Warning, "Open it in a text editor and save it as UTF-8.";
    BadNode: Warning, "Mend or delete it in the map editor.";
    UnknownNode: Warning, "Update TDM Importer if a newer editor wrote this map.";
    BadBrush: Warning, "Mend or delete the brush in the map editor.";
    BadFace: Warning, "Mend or delete the face in the map editor.";
    BadTerrain: Warning, "Mend or delete the terrain in the map editor.";
    NoTerrain3d: Warning, "Install Terrain3D from Godot's asset library, or delete the link in the map editor.";
    BadTerrain3d: Warning, "Restore the file; if the project uses Git LFS, run `git lfs pull`.";
    Terrain3dChoice: Note, "Move the one that you do not want out of the data folder.";
    GroundLeftOut: Note, "Bake the rest with Terrain3D's own navigation baker.";
    Unseated: Warning, "Erase those instances in the map editor, or give them ground.";
    BadValue: Warning, "Correct the property in the map editor.";
    UnknownKey: Warning, "Rename the key in the map editor, or declare it in the class.";
    NotStreamed: Note, "Turn it on in the Import dock, then check your overrides on the map's single meshes and shapes.";
    CoarseLight: Note, "Raise lighting/texel_size, or split the level.";
    ShadowsLeftOut: Note, "Use simpler models, or turn off the shadows of those that need none.";
    LightPending: Note, "The scene is imported again when that is done.";
    NotBaked: Warning, "Split the level, or set lighting/bake to off.";
    BadLightmap: Warning, "Bake the light again in the map editor.";
    Unsupported: Warning, "Build that part in Godot instead.";
    Leak: Warning, "Close the gap, or move the entity inside.";
    CsgSkipped: Warning, "Remove brushes that are piled on each other, and make a fine lattice a texture or a model.";
    MissingPrefab: Error, "Restore the prefab, correct the instance's path, or delete the instance.";
    PrefabDepth: Error, "Remove the instance that closes the cycle, or nest less deeply.";
    PrefabBudget: Error, "Use fewer or smaller instances, or explode some of them.";
    RefusedPath: Error, "Move the file into the project and name it from there.";
    NotAllowed: Error, "Use a file that the game offers to its mods.";
    BadOption: Error, "Correct it in the Import dock or the project settings.";
    BadFgd: Error, "Mend the FGD at that place; until then that class is missing or incomplete.";
    NotOurs: Warning, "Move or delete it, then write the map editor configurations again.";
    GamePathNotSet: Warning, "Set the game's path to the project's folder in TrenchBroom's preferences.";
    UnfitName: Warning, "Rename it, using letters, digits and `_`.";
    MissingFile: Warning, "Add the file to the project, or correct the path.";
    MissingModel: Warning, "Add a scene or model at the path in the key, or the game's archive that holds it.";
    BadModel: Warning, "Copy the file into the project again, or add a scene of the model's name.";
    MissingSkin: Warning, "Add the image beside the model, or add the game's archive that holds it.";
    MissingMaterial: Warning, "Add a material or an image of that name to the texture folder.";
    BadMaterial: Warning, "Open the file in Godot and save it again.";
    BadImage: Warning, "Save the image again; if the project uses Git LFS, run `git lfs pull`.";
    MissingWad: Warning, "Copy the WAD anywhere into the project, or add images of those names to the texture folder.";
    MissingPalette: Warning, "Copy the game's palette.lmp anywhere into the project.";
    BadWad: Warning, "Copy the WAD into the project again; if the project uses Git LFS, run `git lfs pull`.";
    MissingColormap: Warning, "Copy the game's pak0.pak into the project, or its pics folder beside the texture folder.";
    BadArchive: Warning, "Copy the archive into the project again; if the project uses Git LFS, run `git lfs pull`.";
    BadScript: Warning, "Mend the script in a text editor, or copy it into the project again.";
    NotShown: Note, "To choose how it looks, save a material of that name in the material folder.";
    BadDefinition: Error, "Open it in Godot and mend it; it must be a node that Godot can make.";
    BadFuncGodot: Error, "Restore or mend that file, or correct tdm/func_godot_settings in the project settings.";
    NotHonoured: Warning, "Change the func_godot resource or script, or check that the game does without it.";
    Unresolved: Warning, "Correct the name in the map editor, unless the game adds it while running.";
    BadOverlay: Warning, "Restore it from version control, or delete it and show the added nodes again.";
    NoNavigation: Warning, "Give the map a floor that collides, or turn off navigation/bake.";
    UnknownClass: Warning, "Add a scene or script of that name to the entity folder.";
    Internal: Error, "This is a fault in TDM Importer: please report it with the map.";
}

/// Where in a file a problem is.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Place {
    /// The file as a whole.
    File,
    /// The node with this id, as stored in the file.
    Node(u64),
    /// A line of text, counted from 1.
    Line(u32),
    /// A character of text, counted from 1, with the text around it.
    Text { line: u32, column: u32, excerpt: String },
    /// An offset in a binary file.
    Byte(u64),
}

impl Place {
    /// The line, column and excerpt of the byte at `offset` in `text`.
    pub fn in_text(text: &str, offset: usize) -> Self {
        const REACH: usize = 40;
        let (before, after) = text.split_at(text.floor_char_boundary(offset));
        let lead = &before[before.rfind(['\n', '\r']).map_or(0, |newline| newline + 1)..];
        let column = lead.chars().count();
        let tail = after.split(['\n', '\r']).next().unwrap_or_default().chars().take(REACH);
        let excerpt: String = lead.chars().skip(column.saturating_sub(REACH)).chain(tail).collect();
        let line = super::lines::line_breaks(before.as_bytes());
        Self::Text { line: line as u32 + 1, column: column as u32 + 1, excerpt: excerpt.trim().to_owned() }
    }
}

/// A node of a map that a problem can be laid to.
#[derive(Debug, Clone, Copy)]
pub struct Site<'a> {
    pub file: &'a str,
    /// Its id in that file.
    pub node: u64,
    /// The line that it starts on, which is given in place of `node` where there is one.
    pub line: Option<u32>,
    /// Its `_td_id`.
    pub id: u64,
}

impl Site<'_> {
    pub fn problem(self, kind: Kind, cause: impl Into<String>) -> Problem {
        let place = self.line.map_or(Place::Node(self.node), Place::Line);
        Problem { id: Some(self.id), ..Problem::new(kind, self.file, place, cause) }
    }
}

/// One thing that is wrong with a map.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Problem {
    pub kind: Kind,
    pub severity: Severity,
    pub file: String,
    pub place: Place,
    /// The `_td_id` of the scene node concerned, where there is one.
    pub id: Option<u64>,
    /// What is wrong, as a phrase without a full stop.
    pub cause: String,
    pub remedy: &'static str,
    /// How often it occurred.
    pub count: u64,
}

impl Problem {
    /// A problem that has occurred once.
    pub fn new(kind: Kind, file: &str, place: Place, cause: impl Into<String>) -> Self {
        let (severity, remedy) = kind.advice();
        Self { kind, severity, file: file.to_owned(), place, id: None, cause: cause.into(), remedy, count: 1 }
    }

    pub(super) fn repeats(&self, other: &Self) -> bool {
        self.place == other.place && self.cause == other.cause && self.file == other.file
    }
}

/// One line, whatever the map holds: control characters are escaped, so its text cannot pose as another log entry.
impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let place = match &self.place {
            Place::File => String::new(),
            Place::Node(id) => format!(", node {id}"),
            Place::Line(line) => format!(":{line}"),
            Place::Text { line, column, .. } => format!(":{line}:{column}"),
            Place::Byte(offset) => format!(", byte {offset}"),
        };
        let mut text = format!("{}{place}: {}", self.file, self.cause);
        if let Place::Text { excerpt, .. } = &self.place
            && !excerpt.is_empty()
        {
            write!(text, ", near `{excerpt}`")?;
        }
        if self.count > 1 {
            write!(text, " ({} times)", self.count)?;
        }
        for character in text.chars() {
            match character.is_control() {
                true => write!(f, "{}", character.escape_default())?,
                false => f.write_char(character)?,
            }
        }
        write!(f, ". {}", self.remedy)
    }
}

impl std::error::Error for Problem {}
