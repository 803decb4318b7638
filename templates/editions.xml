<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom" xml:lang="{{ site.language }}">
{% include "feed_head.xml" %}
{% for id, edition in entries %}
<entry>
<id>{{ id }}</id>
<title type="text">{{ edition.title }}</title>
<link href="{{ site.base_url }}{{ edition.path }}"/>
<updated>{{ edition.time }}</updated>
<summary type="text">{{ edition.summary }}</summary>
<content type="html">{% filter forceescape %}{% include "edition_text.html" %}{% endfilter %}</content>
</entry>
{% endfor %}
</feed>
