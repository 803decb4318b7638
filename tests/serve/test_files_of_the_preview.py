from site_builder.serve import additions


def test_a_build_leaves_them_out(site):
    site.build()
    of_the_preview = {path.read_bytes() for path in additions.STATIC_FILES.values() if "serve" in path.parts}
    built = {path.read_bytes() for path in (site.root / "public").rglob("*") if path.is_file()}
    assert of_the_preview and of_the_preview.isdisjoint(built)
    assert not any(b"/_papershelf/" in content for content in built)
