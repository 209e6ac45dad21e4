"""All SQL, and the migrations. `database.open_store` is the way in."""
