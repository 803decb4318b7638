<id>{{ feed.id }}</id>
<title>{{ page.title }}</title>
<updated>{{ feed.updated }}</updated>
<link rel="self" href="{{ site.base_url }}{{ page.path }}"/>
<link href="{{ site.base_url }}{{ feed.path }}"/>
<author><name>{{ site.author or site.title }}</name></author>
<generator>Papershelf</generator>
