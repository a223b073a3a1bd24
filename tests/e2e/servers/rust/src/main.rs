use std::sync::{Arc, Mutex};

use rmcp::handler::server::wrapper::Parameters;
use rmcp::{ServiceExt, tool, tool_router, transport::stdio};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

#[derive(Deserialize, JsonSchema)]
struct SearchRequest {
    /// Phrase to look for
    query: String,
    /// How many notes to return (1-50)
    limit: Option<usize>,
    /// Where to start; one of: newest, oldest
    order: String,
}

#[derive(Deserialize, JsonSchema)]
struct DeleteRequest {
    text: String,
}

#[derive(Clone)]
struct Notebook {
    notes: Arc<Mutex<Vec<String>>>,
}

#[tool_router(server_handler)]
impl Notebook {
    #[tool(description = "Find the notes that contain a phrase. Use it to recall what was written down.")]
    fn search_notes(&self, Parameters(request): Parameters<SearchRequest>) -> String {
        println!("searching for {}", request.query);
        let notes = self.notes.lock().unwrap();
        let mut found: Vec<_> = notes.iter().filter(|note| note.contains(&request.query)).collect();
        if request.order == "newest" {
            found.reverse();
        }
        let count = found.len();
        found.truncate(request.limit.unwrap_or(10));
        json!({ "query": request.query, "count": count, "notes": found }).to_string()
    }

    /// Delete the note that has exactly this text. It cannot be brought back.
    #[tool]
    fn delete_note(&self, Parameters(request): Parameters<DeleteRequest>) -> String {
        let mut notes = self.notes.lock().unwrap();
        match notes.iter().position(|note| *note == request.text) {
            Some(index) => {
                notes.remove(index);
                "Deleted.".to_owned()
            }
            None => "Error: there is no such note. Search for it first.".to_owned(),
        }
    }
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let notes = ["Order more seed trays", "Call the beekeeper", "Order twine"].map(String::from);
    let notebook = Notebook { notes: Arc::new(Mutex::new(notes.into())) };
    notebook.serve(stdio()).await?.waiting().await?;
    Ok(())
}
