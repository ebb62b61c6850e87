# What the team knew before any extraction ran.
types:
  - name: Person
  - name: Organization
    properties:
      - {name: founded, datatype: integer}
  - name: Place
  - name: Product
  - name: Project
relations:
  - name: WORKS_AT
    endpoints: [[Person, Organization]]
  - name: LEADS
    endpoints: [[Person, Project]]
    single_valued: true
  - name: LOCATED_IN
    endpoints: [[Organization, Place]]
