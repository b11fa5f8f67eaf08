<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" version="0.11" xml:lang="en">
  <siteinfo>
    <sitename>Ensue demo (invented, model-written articles)</sitename>
    <dbname>demowiki</dbname>
    <base>https://example.org/wiki/Main_Page</base>
    <case>first-letter</case>
    <namespaces>
      <namespace key="0" case="first-letter" />
      <namespace key="6" case="first-letter">File</namespace>
      <namespace key="10" case="first-letter">Template</namespace>
      <namespace key="14" case="first-letter">Category</namespace>
    </namespaces>
  </siteinfo>
  <page>
    <title>Harwick Lighthouse</title>
    <ns>0</ns>
    <id>1</id>
    <revision>
      <id>101</id>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text xml:space="preserve">{{Infobox lighthouse
| name = Harwick Lighthouse
| built = 1841
}}
'''Harwick Lighthouse''' is a stone tower on the island of Sule. It warns ships away from a [[reef]] called the Combs. The tower is {{convert|31|m|ft}} tall. Its walls are painted in red and white bands. A low cottage stands at its foot. The two buildings share a walled garden. No one has lived there since 1988. The lamp now runs without a keeper. It remains the brightest light on that coast.

== Construction ==
Nine ships sank on the reef in the winter of 1836. The merchants of Harwick then asked for a light. Parliament refused to pay for it. The merchants therefore raised the money themselves. They hired a young engineer named Ada Fenn. She chose [[granite]] from a quarry on the mainland. Each block was cut there and carried over by barge. The barges could land only in calm weather. For that reason the work took four summers. The last stone was laid in August 1841.&lt;ref&gt;Harbour minutes, 1841.&lt;/ref&gt; The lamp was lit a month later.

== Keepers ==
Three keepers lived on the island at a time. They divided each night into watches. The man on watch wound the clockwork that turned the [[lens]]. He also wrote the weather in a log. These logs survive for all but two years. The missing volumes were lost in a kitchen fire. That fire also destroyed the cottage roof. It was rebuilt in slate the next spring.

== Today ==
Electricity reached the tower in 1962. Solar panels have since replaced the cable. An engineer inspects them twice a year. Visitors may land between May and September. Most come to see the [[puffin]]s. The birds nest in the old garden wall. Guides keep the path closed while the chicks hatch. The tower itself opens on Sundays. Its stair has 142 steps.

[[Category:Lighthouses]]</text>
    </revision>
  </page>
  <page>
    <title>Marsh lantern moth</title>
    <ns>0</ns>
    <id>2</id>
    <revision>
      <id>102</id>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text xml:space="preserve">The '''marsh lantern moth''' is a small [[moth]] of northern wetlands. It takes its name from a pale spot on each wing. The spots seem to glow at dusk. They give off no light of their own. Fine scales merely reflect the evening sky. The rest of the wing is dull brown. Females are slightly larger than males. Both sexes have feathered antennae. The species was first described in 1902.

== Life cycle ==
The female lays her eggs in June. She glues them to the underside of [[Reed (plant)|reed]] leaves. They hatch after about twelve days. The young caterpillar bores straight into the stem. There it feeds for the rest of the summer. When the stem dies, it crawls down to the root. It spends the winter below the ice. In spring it climbs up again and cuts a small window. It spins its cocoon just behind this opening. The adult pushes through three weeks later. It cannot eat and lives for only five days.

== Predators ==
Bats are the main enemy of the adult. The moth can hear their calls from far away. On hearing one, it folds its wings and drops. The fall usually ends safely among the reeds. Sometimes, however, it ends in open water. Fish have learned to wait for these accidents. Anglers copy the fallen moth with a tuft of wool. They call this lure the ''little lamp''.

== Conservation ==
Drainage has destroyed many of its marshes. Its range shrank by half in fifty years. Winter reed cutting made the loss worse. Several reserves now cut only one bed in three. Numbers there have begun to recover. Volunteers count the adults each summer. They use white sheets and weak lamps. The best night so far brought 412 moths. All were released before dawn.

[[Category:Moths]]</text>
    </revision>
  </page>
  <page>
    <title>Ilse Varrow</title>
    <ns>0</ns>
    <id>3</id>
    <revision>
      <id>103</id>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text xml:space="preserve">'''Ilse Varrow''' was a [[Cartography|mapmaker]] and teacher. She is known for the first survey of the Orn Mountains. Her maps guided climbers for sixty years. She also wrote a textbook on drawing hills. It was translated into four languages. A glacier is named after her. So is a school in her home town. She never married. Her papers belong to the national library.

== Early life ==
Varrow was born above her father's print shop. As a child she coloured maps for his customers. One of them noticed that she had corrected a river. He turned out to be the head of the state survey. He offered her a place in his drawing office. She started there at the age of sixteen. For six years she copied other people's measurements. She found so many errors that she asked to go outdoors. The request was refused three times. She finally resigned and bought her own instruments. Her father sold a press to pay for them.

== The Orn survey ==
She set out with two guides and a [[mule]]. The party climbed forty peaks in its first season. On each summit she measured the angles to the others. A storm then swept her notebook into a ravine. The younger guide went down on a rope to fetch it. He found every page wet but readable.&lt;ref name="letters"&gt;''Letters'', volume 2.&lt;/ref&gt; From then on she kept two copies. The survey was finished after seven years.

== Later years ==
The finished atlas made her famous. Her old office invited her back as director. She accepted on one condition. Women had to be allowed into the field. Twelve joined during her first year. She trained each of them herself. Failing sight forced her to retire at seventy. She then made raised maps for blind pupils. She died while working on the last one.

[[Category:Cartographers]]</text>
    </revision>
  </page>
  <page>
    <title>Tessel cheese</title>
    <ns>0</ns>
    <id>4</id>
    <revision>
      <id>104</id>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text xml:space="preserve">'''Tessel''' is a hard [[cheese]] made from the milk of sheep. It comes from five villages in the Brenna valley. Each wheel weighs about {{convert|4|kg|lb}}. The rind is black and marked with squares. The inside is pale yellow. Young wheels taste of butter and grass. Older ones are sharp and crumbly. The name is protected by law. About ninety farms may use it.

== Production ==
The ewes are milked at sunrise. Their milk is warmed in a copper pan. The cheesemaker adds an extract of [[thistle]] flowers. This makes the milk set within an hour. The curd is then cut into tiny grains. These are packed into a woven basket. The weave leaves the squares on the rind. After two days the wheel is turned out and salted. Next it is rubbed with ash and oil. The coating keeps mould away. The cheese then rests in a cave for a year.

== History ==
Shepherds once paid their rent in cheese. The rent went to the [[abbey]] that owned the pasture. Its monks stored the wheels in a disused mine. One year a rockfall blocked the entrance. The store was not reached until the next autumn. To everyone's surprise, the cheese had improved. The abbot ordered all later wheels to be aged. That mine is still in use today.

== In cooking ==
Tessel is most often grated over soup. It is also eaten with pears and honey. Cooks save the rind for stews. A local pie combines it with wild garlic. The pie is served at the spring fair. Judges at the fair choose the best wheel. They tap each one with a wooden hammer. A hollow sound reveals a crack. The winner receives a silver bell.

[[Category:Cheeses]]</text>
    </revision>
  </page>
  <page>
    <title>Calder Valley Tramway</title>
    <ns>0</ns>
    <id>5</id>
    <revision>
      <id>105</id>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text xml:space="preserve">The '''Calder Valley Tramway''' is a narrow [[railway]] in the hills above Denby. It runs for {{convert|14|km|mi}} beside a river. The line was built to carry slate. It now carries only passengers. There are five stations and one tunnel. The journey takes fifty minutes. Trains run daily in summer. Most are pulled by steam engines. A charity owns the whole line.

== Working years ==
The first wagons had no engine at all. They rolled down from the [[quarry]] under their own weight. A brakeman rode on the last one. Horses then hauled the empty wagons back uphill. The climb took them most of a day. As orders grew, the horses could not keep up. The company bought two locomotives in 1874. Both proved too tall for the tunnel. Their chimneys had to be cut down. After this repair they served for seventy years. Traffic ended when cheap tiles replaced slate.

== Rescue ==
The track lay under brambles for a decade. A scrap dealer then offered to buy the rails. News of his offer angered a local dentist. She called a meeting in her waiting room. Thirty people came and formed a society. They outbid the dealer by five pounds.&lt;ref&gt;''Denby Courier'', 3 May 1957.&lt;/ref&gt; Clearing the line took them eight years of weekends. The first public train ran in 1965.

== Rolling stock ==
One of the original engines survives. It is named ''Perseverance''. Its boiler has been replaced twice. A small diesel helps on busy days. The carriages were built by volunteers. Two of them have open sides. A third has room for wheelchairs. All are painted dark green. They spend the winter in the old slate shed.

[[Category:Heritage railways]]</text>
    </revision>
  </page>
  <page>
    <title>Lake Ommer</title>
    <ns>0</ns>
    <id>6</id>
    <revision>
      <id>106</id>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text xml:space="preserve">[[File:Lake Ommer.jpg|thumb|The lake from the south]]
'''Lake Ommer''' is a deep [[lake]] in the crater of an old volcano. It is almost perfectly round. No river flows into it. All its water comes from rain and snow. The water is therefore unusually clear. Steep cliffs surround most of the shore. The only beach lies on the south side. A footpath leads there from the rim. Motor boats are forbidden.

== Formation ==
A tall mountain once stood on the site. It erupted about nine thousand years ago. The eruption emptied the chamber of [[magma]] beneath it. With nothing left to hold it up, the summit collapsed. The resulting pit was at first too hot to hold water. Rain boiled away as soon as it landed. The floor cooled over several centuries. Fine ash then sealed its cracks. Only after that did the pit begin to fill. The water reached its present level in eight hundred years. It has hardly changed since.

== Wildlife ==
The lake originally had no fish. Its largest animal was a black [[newt]]. In 1911 an innkeeper released trout for his guests. The trout bred quickly and ate the young newts. Within thirty years the newt was thought to be extinct. A diver later found a colony in a flooded cave. The cave mouth is too narrow for adult trout. Rangers have since netted most of the fish.

== Research ==
Mud settles on the bottom in yearly layers. Each layer holds pollen from the nearby forest. Scientists drill long cores to read this record. It shows when oak replaced pine. It also shows the arrival of farming. Soot marks the first factories. The cores are kept in a cold store. Other laboratories may borrow samples. A new core is planned for the deepest point.

[[Category:Crater lakes]]</text>
    </revision>
  </page>
  <page>
    <title>Stonehop</title>
    <ns>0</ns>
    <id>7</id>
    <revision>
      <id>107</id>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text xml:space="preserve">'''Stonehop''' is a [[board game]] for two players. It is played on a grid of thirty-six hollows. One player has white pebbles and the other has black. The aim is to cross the board first. Luck plays no part. A game lasts about twenty minutes. Children often play it on the beach. Adults compete in a national league. The rules fit on a postcard.

== Rules ==
Each player begins with six pebbles on the nearest row. White always moves first. A pebble may step into any empty hollow beside it. It may instead jump over a neighbour. Several jumps can be chained in a single turn. A pebble that is jumped over is not captured. It is merely frozen for one move. Its owner marks it with a shell. The shell comes off when that move has passed. Play continues until one side fills the far row. The loser starts the next game as White.

== Origins ==
The oldest known board is carved into a harbour wall. It was probably made by [[ferry]] crews waiting for the tide. Sailors carried the game to other ports. Each port soon had rules of its own. The differences led to frequent quarrels. One such quarrel closed a market for two days. The mayor responded by printing an official rule sheet. His version is the one played today.

== Computer play ==
The first program was written in 1979. It lost to a schoolgirl in eleven moves. Later programs searched much more deeply. One of them beat the champion in 1998. The game was [[Solved game|solved]] ten years afterwards. Perfect play leads to a draw. The proof needed four months of computing. It has not harmed the league. No human can remember the drawing line.

[[Category:Board games]]</text>
    </revision>
  </page>
  <page>
    <title>Great Flood of Aldmere</title>
    <ns>0</ns>
    <id>8</id>
    <revision>
      <id>108</id>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text xml:space="preserve">The '''Great Flood of Aldmere''' struck the town in March 1923. It was the worst [[flood]] in the history of the region. Water covered two thirds of the streets. Four hundred houses were destroyed. Three bridges were also lost. Remarkably, nobody drowned. The town was rebuilt on higher ground. The old centre is now a park. A brass line on the church marks the peak.

== Causes ==
The winter had brought very deep snow. A warm wind melted it in three days. The ground was still frozen and could absorb nothing. All the water ran straight into the river. The rising current broke up the river ice. Huge slabs drifted down to the railway bridge. They jammed between its piers and formed a [[dam]]. A lake grew behind it through the evening. Shortly after midnight the bridge gave way. The whole lake then rushed towards the town. It arrived forty minutes later.

== The warning ==
A signalman saw the bridge fall. He rang the [[telephone exchange]] at once. The only operator on duty was Nora Pell. She called every number in the lower town. She told each household to wake its neighbours. Families fled uphill in their nightclothes. Pell stayed until water reached the switchboard. She was rescued from the roof at dawn.

== Aftermath ==
The homeless spent the spring in army tents. Gifts of food came from across the country. An inquiry blamed the narrow arches of the bridge. Its replacement crosses the river in one span. Engineers also built an overflow channel. The channel has been needed six times. It has held on every occasion. Pell was given a medal and a pension. The new high street bears her name.

[[Category:Floods]]</text>
    </revision>
  </page>
  <page>
    <title>Tessel</title>
    <ns>0</ns>
    <id>9</id>
    <redirect title="Tessel cheese" />
    <revision>
      <id>109</id>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text xml:space="preserve">#REDIRECT [[Tessel cheese]]</text>
    </revision>
  </page>
  <page>
    <title>Category:Cheeses</title>
    <ns>14</ns>
    <id>10</id>
    <revision>
      <id>110</id>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text xml:space="preserve">Articles about cheese.</text>
    </revision>
  </page>
</mediawiki>
