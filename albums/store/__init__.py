"""Where the library is kept: SQL, migrations, vectors, thumbnails and cached results."""
