import pytest


@pytest.mark.parametrize("url", ["https://example.org/form?a=b", "mailto:ada@example.org?subject=A%20paper"])
def test_templates_know_where_suggestions_go(site, url):
    site.append("content/site.yml", f"suggest_url: {url}\n")
    site.write("templates/footer.html", '<a data-mine href="{{ site.suggest_url }}">Suggest</a>')
    site.build()
    assert site.page("").select_one("[data-mine]")["href"] == url


@pytest.mark.parametrize("url", ["javascript:alert(1)", "ada@example.org"])
def test_suggestions_need_an_address(site, url):
    site.write("content/site.yml", f"title: Digest\nsuggest_url: {url}\n")
    assert "content/site.yml:2" in site.refused("build")
