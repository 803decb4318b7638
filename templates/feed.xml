<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom" xml:lang="{{ site.language }}">
{% include "feed_head.xml" %}
{% for entry in entries %}
<entry>
<id>{{ entry.id }}</id>
<title type="text">{% if entry.standing %}[{{ entry.standing }}] {% endif %}{{ entry.title }}</title>
<link href="{{ site.base_url }}{{ entry.path }}"/>
<updated>{{ entry.added }}</updated>
{% for name in entry.authors %}
<author><name>{{ name }}</name></author>
{% endfor %}
{% for slug, name in entry.topics %}
<category term="{{ slug }}" label="{{ name }}"/>
{% endfor %}
{% if entry.pick %}
<category term="pick" label="{{ _("Pick") }}"/>
{% endif %}
{% if entry.note %}
<summary type="text">{{ site.voice }}: {{ entry.note|striptags }}

{{ entry.summary }}</summary>
<content type="html">{% filter forceescape %}<blockquote><p><b>{{ site.voice }}:</b> {{ entry.note }}</p></blockquote>{% for text in entry.summary.split("\n\n") %}<p>{{ text }}</p>{% endfor %}{% endfilter %}</content>
{% elif entry.summary %}
<summary type="text">{{ entry.summary }}</summary>
{% endif %}
</entry>
{% endfor %}
</feed>
