<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom" xml:lang="{{ site.language }}">
<id>{{ feed.id }}</id>
<title>{{ page.title }}</title>
<updated>{{ feed.updated }}</updated>
<link rel="self" href="{{ site.base_url }}{{ page.path }}"/>
<link href="{{ site.base_url }}{{ feed.path }}"/>
<author><name>{{ site.author or site.title }}</name></author>
<generator>Papershelf</generator>
{% for entry in entries %}
<entry>
<id>{{ entry.id }}</id>
<title type="text">{{ entry.title }}</title>
<link href="{{ site.base_url }}{{ entry.path }}"/>
<updated>{{ entry.added }}</updated>
{% for name in entry.authors %}
<author><name>{{ name }}</name></author>
{% endfor %}
{% for slug, name in entry.topics %}
<category term="{{ slug }}" label="{{ name }}"/>
{% endfor %}
{% if entry.summary %}
<summary type="text">{{ entry.summary }}</summary>
{% endif %}
</entry>
{% endfor %}
</feed>
