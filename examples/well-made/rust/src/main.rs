//! A notebook server that tells clients and models all they need.

use std::sync::Arc;

use rmcp::handler::server::wrapper::Parameters;
use rmcp::{Json, ServiceExt, tool, tool_router, transport::stdio};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tokio::sync::Mutex;

#[derive(PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Order {
    Newest,
    Oldest,
}

#[derive(Deserialize, JsonSchema)]
struct SearchRequest {
    /// Phrase to look for anywhere in a note
    query: String,
    /// How many notes to return
    #[schemars(range(min = 1, max = 50))]
    limit: usize,
    /// How many matches to skip
    #[serde(default)]
    offset: usize,
    /// Which end to start from
    order: Order,
}

#[derive(Deserialize, JsonSchema)]
struct AddRequest {
    /// What to remember, as plain prose
    text: String,
}

#[derive(Clone, Serialize, JsonSchema)]
struct Note {
    id: usize,
    text: String,
}

#[derive(Serialize, JsonSchema)]
struct Page {
    notes: Vec<Note>,
    total: usize,
}

#[derive(Clone, Default)]
struct Notebook {
    notes: Arc<Mutex<Vec<Note>>>,
}

#[tool_router(server_handler)]
impl Notebook {
    /// Find the notes that contain a phrase. Use it to recall what was written down.
    /// Returns one page of matches with their total; raise offset to get the next page.
    #[tool(
        title = "Search notes",
        annotations(read_only_hint = true, destructive_hint = false, open_world_hint = false)
    )]
    async fn search_notes(&self, Parameters(request): Parameters<SearchRequest>) -> Result<Json<Page>, String> {
        // rmcp advertises a range and never checks it.
        if !(1..=50).contains(&request.limit) {
            return Err("Pass a limit from 1 to 50.".to_owned());
        }
        let notes = self.notes.lock().await;
        let mut found: Vec<&Note> = notes.iter().filter(|note| note.text.contains(&request.query)).collect();
        if request.order == Order::Newest {
            found.reverse();
        }
        let total = found.len();
        Ok(Json(Page { notes: found.into_iter().skip(request.offset).take(request.limit).cloned().collect(), total }))
    }

    /// Write one note at the end of the notebook. Use it when the user wants something remembered.
    /// Returns the stored note with its id.
    #[tool(
        title = "Add a note",
        annotations(
            read_only_hint = false,
            destructive_hint = false,
            idempotent_hint = false,
            open_world_hint = false
        )
    )]
    async fn add_note(&self, Parameters(request): Parameters<AddRequest>) -> Result<Json<Note>, String> {
        let mut notes = self.notes.lock().await;
        if notes.iter().any(|note| note.text == request.text) {
            return Err("That note exists already. Call search_notes to see it, or pass a different text.".to_owned());
        }
        let note = Note { id: notes.len() + 1, text: request.text };
        notes.push(note.clone());
        Ok(Json(note))
    }
}

#[tokio::main]
async fn main() -> anyhow::Result<()> {
    Notebook::default().serve(stdio()).await?.waiting().await?;
    Ok(())
}
