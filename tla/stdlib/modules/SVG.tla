---- MODULE SVG ----
\* SVG elements, as records. The layout of a graph is unsupported.
CONSTANTS SVGElemToString(_), NodeOfRingNetwork(_, _, _, _, _), NodesOfDirectedMultiGraph(_, _, _)
LOCAL Files == INSTANCE IOUtils

SVGElem(tag, attributes, parts, text) == [name |-> tag, attrs |-> attributes, children |-> parts, innerText |-> text]

LOCAL Shape(tag, numbers, others, text) == SVGElem(tag, [key \in DOMAIN numbers |-> ToString(numbers[key])] @@ others, <<>>, text)

Line(fromX, fromY, toX, toY, others) == Shape("line", [x1 |-> fromX, y1 |-> fromY, x2 |-> toX, y2 |-> toY], others, "")
Circle(left, top, radius, others) == Shape("circle", [cx |-> left, cy |-> top, r |-> radius], others, "")
Rect(left, top, wide, high, others) == Shape("rect", [x |-> left, y |-> top, width |-> wide, height |-> high], others, "")
Text(left, top, text, others) == Shape("text", [x |-> left, y |-> top], others, text)
Image(left, top, wide, high, link, others) ==
    Shape("image", [x |-> left, y |-> top, width |-> wide, height |-> high], ("xlink:href" :> link) @@ others, "")
Group(parts, attributes) == SVGElem("g", attributes, parts, "")
Svg(parts, attributes) == SVGElem("svg", attributes, parts, "")

SVGDoc(content, left, top, wide, high, others) ==
    LET box == ToString(left) \o " " \o ToString(top) \o " " \o ToString(wide) \o " " \o ToString(high)
    IN  Svg(<<content>>, [xmlns |-> "http://www.w3.org/2000/svg", viewBox |-> box] @@ ("xmlns:xlink" :> "http://www.w3.org/1999/xlink") @@ others)
SVGSerialize(element, prefix, number) ==
    Serialize(SVGElemToString(element), prefix \o Files!zeroPadN(number, 3) \o ".svg", [format |-> "TXT", charset |-> "UTF-8", openOptions |-> <<>>])

\* The point 1/parts of the way from start to end. Each coordinate is rounded toward zero.
PointOnLine(start, end, parts) ==
    LET Coordinate(a, b) == LET scaled == a * parts + (b - a) IN IF scaled < 0 THEN -((-scaled) \div parts) ELSE scaled \div parts
    IN  [x |-> Coordinate(start.x, end.x), y |-> Coordinate(start.y, end.y)]
====
