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
{% if entry.notes %}
<summary type="text">{% for note in entry.notes %}{{ note.by or site.voice }}: {{ note.html|striptags }}

{% endfor %}{{ entry.summary }}</summary>
<content type="html">{% filter forceescape %}{% for note in entry.notes %}<blockquote><p><b>{{ note.by or site.voice }}:</b> {{ note.html }}</p></blockquote>{% endfor %}{% for text in entry.summary.split("\n\n") %}<p>{{ text }}</p>{% endfor %}{% endfilter %}</content>
{% elif entry.summary %}
<summary type="text">{{ entry.summary }}</summary>
{% endif %}
</entry>
{% endfor %}
</feed>
