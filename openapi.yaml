# Generated from the routes and schemas by `make openapi`.
openapi: 3.1.0
info:
  description: |
    Finds the cheapest route across a grid, where the price of a move can depend on the heading, on the walls
    already broken and on the time of day.

    A point is `[row, col]`, counted from `[0, 0]` at the top left. In a request, `null` is the same as leaving a
    field out, and an unknown field or query option is refused. Replies may gain fields in later releases. A body
    may be sent with `Content-Encoding: gzip`, and `Accept-Encoding: gzip` gets a large reply compressed. Every
    refusal is `application/problem+json`, with a stable `code`.
  title: gridroute
  version: 2.0.0
tags:
- name: boards
  description: Boards that are uploaded once and then named by `board_id`.
- name: catalog
  description: The algorithms and presets.
- name: jobs
  description: Work that outlasts a request.
- name: pictures
  description: A board and its route, drawn.
- name: search
  description: Routes and costs on a board.
- name: status
  description: Health and metrics.
paths:
  /v1/boards:
    post:
      operationId: create_board
      summary: Store a board
      description: |-
        Send JSON, one file as the whole body, or multipart parts named `file`: a ROS map and its image, or a
        Tiled map and its tilesets. The kind of file is told from its content, not from `Content-Type`.

        JSON with `base` and `edits` stores an edited copy of a stored board. The copy keeps the marks, terrain,
        heights and placement of its base, and outlives it.
      tags: [boards]
      security:
      - {}
      - bearerKey: []
      parameters:
      - in: query
        name: format
        description: 'The kind of file. Default: told from its content.'
        schema:
          $ref: '#/components/schemas/FileFormat'
        required: false
      - in: query
        name: cell_values
        description: 'What numbers mean. walls (the default): 0 is open and 1 a wall. walkable: 1 is open and 0
          a wall. weights: above 0 is a weight, below 0 a wall. heights: a number is the height of an open cell.'
        schema:
          $ref: '#/components/schemas/CellValues'
        required: false
      - in: query
        name: legend
        description: What each symbol means, as JSON.
        schema:
          type: string
        required: false
      - in: query
        name: spaced
        description: 'drawing, judge: every second column is a gap between cells.'
        schema:
          type: boolean
        required: false
      - in: query
        name: header
        description: 'table: the first row labels the columns.'
        schema:
          type: boolean
        required: false
      - in: query
        name: index
        description: 'table: the first column labels the rows.'
        schema:
          type: boolean
        required: false
      - in: query
        name: width_first
        description: 'judge: the first line gives the columns, then the rows.'
        schema:
          type: boolean
        required: false
      - in: query
        name: threshold
        description: 'image: the darkest grey that is open. Default 128.'
        schema:
          type: integer
          minimum: 0
          maximum: 255
        required: false
      - in: query
        name: invert
        description: 'image: dark is open, and light a wall.'
        schema:
          type: boolean
        required: false
      - in: query
        name: transparent
        description: 'image: what a transparent pixel is. Default solid.'
        schema:
          $ref: '#/components/schemas/CellKind'
        required: false
      - in: query
        name: unknown
        description: 'ros, image: what an unknown cell is. Default solid.'
        schema:
          $ref: '#/components/schemas/CellKind'
        required: false
      - in: query
        name: layer
        description: 'tiled: the layers to read, separated by commas. Default: all.'
        schema:
          type: string
        required: false
      - in: query
        name: property
        description: 'tiled: the properties that make a wall, separated by commas: each a name, or name=value.'
        schema:
          type: string
        required: false
      - in: query
        name: weight_property
        description: 'tiled: the property whose number is the weight.'
        schema:
          type: string
        required: false
      - in: query
        name: terrain_property
        description: 'tiled: the property that names the terrain.'
        schema:
          type: string
        required: false
      - in: query
        name: wall_class
        description: 'tiled: the classes or names of walls, separated by commas.'
        schema:
          type: string
        required: false
      - in: query
        name: shapes
        description: 'tiled: a tile''s collision shape makes a wall. Default true.'
        schema:
          type: boolean
        required: false
      - in: query
        name: filled
        description: 'tiled: every tile of the layers that are read is a wall.'
        schema:
          type: boolean
        required: false
      - in: query
        name: height_unit
        description: 'geotiff, ascii-grid: the unit of heights. Default: the file''s own, or m.'
        schema:
          $ref: '#/components/schemas/HeightUnit'
        required: false
      - in: query
        name: resolution
        description: The side of a cell, in metres. It places the board, or replaces the file's own.
        schema:
          type: number
          exclusiveMinimum: 0
        required: false
      - in: query
        name: origin
        description: 'x, y and yaw of the bottom-left corner. Default: the file''s own, or else 0, 0, 0.'
        schema:
          type: string
        required: false
      - in: query
        name: coarsen
        description: Each block of this many cells a side becomes one cell, as closed and as heavy as the worst
          in it.
        schema:
          type: integer
          minimum: 1
          maximum: 4096
        required: false
      - in: query
        name: timeout_ms
        description: The deadline for reading and storing. Default 30,000.
        schema:
          type: integer
          minimum: 1
        required: false
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewBoard'
            example:
              board: [S..#, .#.., '...G']
          application/octet-stream:
            schema:
              type: string
              format: binary
          multipart/form-data:
            schema:
              $ref: '#/components/schemas/BoardFiles'
      responses:
        '200':
          description: The same board was already stored.
          headers:
            Location:
              description: Where to ask for the board.
              schema:
                type: string
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/UploadedBoard'
        '201':
          description: The board is now stored.
          headers:
            Location:
              description: Where to ask for the board.
              schema:
                type: string
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/UploadedBoard'
        '400':
          description: 'Refused: `malformed-json`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '401':
          description: 'Refused: `unauthorized`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: 'Refused: `forbidden`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: 'Refused: `not-found`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '413':
          description: 'Refused: `too-large`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '414':
          description: 'Refused: `too-large`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '415':
          description: 'Refused: `unsupported`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: 'Refused: `invalid-request`, `invalid-board`, `out-of-bounds`, `unsupported`, `time-limit`,
            `memory-limit`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '431':
          description: 'Refused: `too-large`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '500':
          description: 'Refused: `internal`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: 'Refused: `overloaded`, `storage-unavailable`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              description: Seconds to wait before trying again.
              schema:
                type: string
        '507':
          description: 'Refused: `storage-full`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    get:
      operationId: list_boards
      summary: List the stored boards
      description: Follow `next` until it is null.
      tags: [boards]
      security:
      - {}
      - bearerKey: []
      parameters:
      - in: query
        name: limit
        description: Boards on a page. Default 100.
        schema:
          type: integer
          minimum: 1
          maximum: 1000
        required: false
      - in: query
        name: after
        description: Start after this board_id.
        schema:
          type: string
        required: false
      responses:
        '200':
          description: One page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/BoardPage'
        '401':
          description: 'Refused: `unauthorized`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: 'Refused: `forbidden`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '414':
          description: 'Refused: `too-large`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: 'Refused: `invalid-request`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '431':
          description: 'Refused: `too-large`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '500':
          description: 'Refused: `internal`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: 'Refused: `overloaded`, `storage-unavailable`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              description: Seconds to wait before trying again.
              schema:
                type: string
  /v1/boards/{board_id}:
    get:
      operationId: read_board
      summary: Read a stored board
      description: The fields that `include=board` adds can go into any request that takes a board.
      tags: [boards]
      security:
      - {}
      - bearerKey: []
      parameters:
      - in: query
        name: include
        description: 'board: add `board`, `cell_values`, `legend` and any `heights`.'
        schema:
          $ref: '#/components/schemas/BoardExtra'
        required: false
      responses:
        '200':
          description: The board's facts.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StoredBoard'
        '401':
          description: 'Refused: `unauthorized`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: 'Refused: `forbidden`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: 'Refused: `not-found`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '413':
          description: 'Refused: `too-large`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '414':
          description: 'Refused: `too-large`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: 'Refused: `invalid-request`, `time-limit`, `memory-limit`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '431':
          description: 'Refused: `too-large`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '500':
          description: 'Refused: `internal`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: 'Refused: `overloaded`, `storage-unavailable`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              description: Seconds to wait before trying again.
              schema:
                type: string
    parameters:
    - name: board_id
      in: path
      description: As given when the board was stored.
      schema:
        type: string
      required: true
    delete:
      operationId: delete_board
      summary: Delete a stored board
      description: It is gone at once for every worker and replica. Jobs that were accepted with it still finish.
      tags: [boards]
      security:
      - {}
      - bearerKey: []
      responses:
        '204':
          description: The board is gone.
        '401':
          description: 'Refused: `unauthorized`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: 'Refused: `forbidden`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: 'Refused: `not-found`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '414':
          description: 'Refused: `too-large`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: 'Refused: `invalid-request`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '431':
          description: 'Refused: `too-large`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '500':
          description: 'Refused: `internal`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: 'Refused: `overloaded`, `storage-unavailable`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              description: Seconds to wait before trying again.
              schema:
                type: string
        '507':
          description: 'Refused: `storage-full`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/algorithms:
    get:
      operationId: list_algorithms
      summary: List the algorithms
      description: Says how each works, which requests it takes and whether it is exact. `auto` picks among the
        exact ones.
      tags: [catalog]
      security:
      - {}
      - bearerKey: []
      responses:
        '200':
          description: The algorithms.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/AlgorithmList'
        '401':
          description: 'Refused: `unauthorized`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: 'Refused: `forbidden`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '414':
          description: 'Refused: `too-large`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: 'Refused: `invalid-request`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '431':
          description: 'Refused: `too-large`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '500':
          description: 'Refused: `internal`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: 'Refused: `overloaded`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              description: Seconds to wait before trying again.
              schema:
                type: string
  /v1/presets:
    get:
      operationId: list_presets
      summary: List the presets
      description: Gives the rules that each sets, and those that a request must add.
      tags: [catalog]
      security:
      - {}
      - bearerKey: []
      responses:
        '200':
          description: The presets.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PresetList'
        '401':
          description: 'Refused: `unauthorized`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: 'Refused: `forbidden`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '414':
          description: 'Refused: `too-large`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: 'Refused: `invalid-request`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '431':
          description: 'Refused: `too-large`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '500':
          description: 'Refused: `internal`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: 'Refused: `overloaded`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              description: Seconds to wait before trying again.
              schema:
                type: string
  /v1/jobs:
    post:
      operationId: create_job
      summary: Start a job
      description: Whatever the direct route would refuse before searching is refused here, and no job is made.
      tags: [jobs]
      security:
      - {}
      - bearerKey: []
      parameters:
      - name: Idempotency-Key
        in: header
        description: The same key and body give the same job, for as long as it is kept. It may be quoted.
        schema:
          type: string
          pattern: ^([ -~]{1,255}|"[ -~]+")$
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/JobRequest'
            example:
              kind: batch
              request:
                board: [S.., .#., ..G]
                queries:
                - {}
                - goal: [0, 2]
      responses:
        '202':
          description: The job is stored.
          headers:
            Location:
              description: Where to ask for it.
              schema:
                type: string
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
        '400':
          description: 'Refused: `malformed-json`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '401':
          description: 'Refused: `unauthorized`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: 'Refused: `forbidden`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: 'Refused: `not-found`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '413':
          description: 'Refused: `too-large`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '414':
          description: 'Refused: `too-large`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '415':
          description: 'Refused: `unsupported`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: 'Refused: `invalid-request`, `invalid-board`, `out-of-bounds`, `start-blocked`, `unsupported`,
            `time-limit`, `memory-limit`, `cost-overflow`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '431':
          description: 'Refused: `too-large`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '500':
          description: 'Refused: `internal`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: 'Refused: `overloaded`, `storage-unavailable`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              description: Seconds to wait before trying again.
              schema:
                type: string
        '507':
          description: 'Refused: `storage-full`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    get:
      operationId: list_jobs
      summary: List the jobs
      description: The newest come first, without their results. Follow `next` until it is null.
      tags: [jobs]
      security:
      - {}
      - bearerKey: []
      parameters:
      - in: query
        name: state
        description: Only the jobs in this state.
        schema:
          $ref: '#/components/schemas/JobState'
        required: false
      - in: query
        name: limit
        description: Jobs on a page. Default 100.
        schema:
          type: integer
          minimum: 1
          maximum: 1000
        required: false
      - in: query
        name: after
        description: Start after this job_id, or after the place that `next` gave.
        schema:
          type: string
          pattern: ^([0-9]{1,16}-)?[0-9a-f]{32}$
        required: false
      responses:
        '200':
          description: One page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/JobPage'
        '401':
          description: 'Refused: `unauthorized`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: 'Refused: `forbidden`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: 'Refused: `not-found`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '414':
          description: 'Refused: `too-large`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: 'Refused: `invalid-request`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '431':
          description: 'Refused: `too-large`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '500':
          description: 'Refused: `internal`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: 'Refused: `overloaded`, `storage-unavailable`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              description: Seconds to wait before trying again.
              schema:
                type: string
  /v1/jobs/{job_id}:
    get:
      operationId: read_job
      summary: Read a job's progress or result
      description: 'A job is kept for GRIDROUTE_JOB_KEEP_SECONDS after it ends: a day, unless that is set.'
      tags: [jobs]
      security:
      - {}
      - bearerKey: []
      parameters:
      - in: query
        name: wait
        description: Answer when the job ends, or after this many seconds.
        schema:
          type: number
          minimum: 0.0
          maximum: 30.0
        required: false
      - in: query
        name: offset
        description: Leave out this many of a batch's results or a matrix's rows.
        schema:
          type: integer
          minimum: 0
          maximum: 1000000000
        required: false
      - in: query
        name: limit
        description: Give at most this many of them.
        schema:
          type: integer
          minimum: 1
          maximum: 1000000000
        required: false
      responses:
        '200':
          description: The job, whatever its state.
          headers:
            Retry-After:
              description: 'If no place was free to `wait` in: the seconds before asking again.'
              schema:
                type: string
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
        '401':
          description: 'Refused: `unauthorized`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: 'Refused: `forbidden`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: 'Refused: `not-found`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '414':
          description: 'Refused: `too-large`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: 'Refused: `invalid-request`, `memory-limit`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '431':
          description: 'Refused: `too-large`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '500':
          description: 'Refused: `internal`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: 'Refused: `overloaded`, `storage-unavailable`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              description: Seconds to wait before trying again.
              schema:
                type: string
    parameters:
    - name: job_id
      in: path
      description: As given when the job was accepted.
      schema:
        type: string
      required: true
    delete:
      operationId: cancel_job
      summary: Cancel or forget a job
      description: |-
        Its searches stop, and its results so far are dropped. A job that has already ended stays as it is,
        unless it is forgotten.
      tags: [jobs]
      security:
      - {}
      - bearerKey: []
      parameters:
      - in: query
        name: forget
        description: Also drop the job, with any result, and free its room.
        schema:
          type: boolean
        required: false
      responses:
        '200':
          description: The job as it now stands.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
        '204':
          description: The job is forgotten.
        '401':
          description: 'Refused: `unauthorized`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: 'Refused: `forbidden`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: 'Refused: `not-found`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '414':
          description: 'Refused: `too-large`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: 'Refused: `invalid-request`, `memory-limit`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '431':
          description: 'Refused: `too-large`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '500':
          description: 'Refused: `internal`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: 'Refused: `overloaded`, `storage-unavailable`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              description: Seconds to wait before trying again.
              schema:
                type: string
        '507':
          description: 'Refused: `storage-full`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/jobs/{job_id}/file:
    get:
      operationId: read_job_file
      summary: Get the file that a job has made
      description: A field job has one once it is done, if its `format` is `npy` or `geotiff`.
      tags: [jobs]
      security:
      - {}
      - bearerKey: []
      responses:
        '200':
          description: The file.
          content:
            application/octet-stream:
              schema:
                type: string
                format: binary
            image/tiff:
              schema:
                type: string
                format: binary
        '401':
          description: 'Refused: `unauthorized`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: 'Refused: `forbidden`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: 'Refused: `not-found`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '414':
          description: 'Refused: `too-large`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: 'Refused: `invalid-request`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '431':
          description: 'Refused: `too-large`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '500':
          description: 'Refused: `internal`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: 'Refused: `overloaded`, `storage-unavailable`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              description: Seconds to wait before trying again.
              schema:
                type: string
    parameters:
    - name: job_id
      in: path
      description: As given when the job was accepted.
      schema:
        type: string
      required: true
  /v1/render:
    post:
      operationId: render
      summary: Draw the cheapest route, a field or a fleet
      description: |-
        Takes the body of a solve. With `explored` in `include`, the cells that the search expanded are tinted.
        A board with no route is still drawn. With `of=field` it takes the body of a field, and draws a heat map.
        With `of=fleet` it takes the body of a fleet, and draws the plan. In an SVG, the agents move.
      tags: [pictures]
      security:
      - {}
      - bearerKey: []
      parameters:
      - in: query
        name: format
        description: The kind of picture.
        schema:
          $ref: '#/components/schemas/PictureFormat'
          default: svg
        required: false
      - in: query
        name: of
        description: The route whose body this takes.
        schema:
          $ref: '#/components/schemas/PictureOf'
          default: solve
        required: false
      requestBody:
        required: true
        content:
          application/json:
            schema:
              anyOf:
              - $ref: '#/components/schemas/SolveRequest'
              - $ref: '#/components/schemas/FieldRequest'
              - $ref: '#/components/schemas/FleetRequest'
            example:
              board: [S..., .#.#, '...G']
              preset: race-track
      responses:
        '200':
          description: The picture.
          headers:
            Gridroute-Warnings:
              description: The codes of the `warnings` that a solve of this body would give.
              schema:
                type: string
          content:
            image/svg+xml:
              schema:
                type: string
                format: binary
            image/png:
              schema:
                type: string
                format: binary
            application/octet-stream:
              schema:
                type: string
                format: binary
        '400':
          description: 'Refused: `malformed-json`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '401':
          description: 'Refused: `unauthorized`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: 'Refused: `forbidden`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: 'Refused: `not-found`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '413':
          description: 'Refused: `too-large`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '414':
          description: 'Refused: `too-large`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '415':
          description: 'Refused: `unsupported`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: 'Refused: `invalid-request`, `invalid-board`, `out-of-bounds`, `start-blocked`, `unsupported`,
            `time-limit`, `memory-limit`, `cost-overflow`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '431':
          description: 'Refused: `too-large`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '500':
          description: 'Refused: `internal`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: 'Refused: `overloaded`, `storage-unavailable`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              description: Seconds to wait before trying again.
              schema:
                type: string
  /v1/solve:
    post:
      operationId: solve
      summary: Find the cheapest route
      description: Gives the route, its cost and its counts. Within one release, the same request gets the same
        reply.
      tags: [search]
      security:
      - {}
      - bearerKey: []
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/SolveRequest'
            example:
              board: [[0, 0, 0], [0, 0, 0], [0, 0, 0]]
              preset: race-track
      responses:
        '200':
          description: The answer. "There is no route" is one too.
          headers:
            Server-Timing:
              description: Milliseconds spent on `parse` and `search`, and in `total`.
              schema:
                type: string
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Solution'
        '400':
          description: 'Refused: `malformed-json`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '401':
          description: 'Refused: `unauthorized`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: 'Refused: `forbidden`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: 'Refused: `not-found`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '413':
          description: 'Refused: `too-large`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '414':
          description: 'Refused: `too-large`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '415':
          description: 'Refused: `unsupported`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: 'Refused: `invalid-request`, `invalid-board`, `out-of-bounds`, `start-blocked`, `unsupported`,
            `time-limit`, `memory-limit`, `cost-overflow`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '431':
          description: 'Refused: `too-large`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '500':
          description: 'Refused: `internal`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: 'Refused: `overloaded`, `storage-unavailable`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              description: Seconds to wait before trying again.
              schema:
                type: string
  /v1/compare:
    post:
      operationId: compare
      summary: Run several algorithms on one problem
      description: Each gets an even share of the deadline. One that runs out of time or memory gives an error in
        its place.
      tags: [search]
      security:
      - {}
      - bearerKey: []
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/CompareRequest'
            example:
              board: ['00010', '01000', '00001', '00100', '10000']
              preset: race-track
      responses:
        '200':
          description: The answer. "There is no route" is one too.
          headers:
            Server-Timing:
              description: Milliseconds spent on `parse` and `search`, and in `total`.
              schema:
                type: string
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Comparison'
        '400':
          description: 'Refused: `malformed-json`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '401':
          description: 'Refused: `unauthorized`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: 'Refused: `forbidden`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: 'Refused: `not-found`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '413':
          description: 'Refused: `too-large`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '414':
          description: 'Refused: `too-large`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '415':
          description: 'Refused: `unsupported`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: 'Refused: `invalid-request`, `invalid-board`, `out-of-bounds`, `start-blocked`, `unsupported`,
            `time-limit`, `memory-limit`, `cost-overflow`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '431':
          description: 'Refused: `too-large`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '500':
          description: 'Refused: `internal`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: 'Refused: `overloaded`, `storage-unavailable`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              description: Seconds to wait before trying again.
              schema:
                type: string
  /v1/verify:
    post:
      operationId: verify
      summary: Check and price a route of your own
      description: Says whether the path obeys the rules, what it costs, and whether a cheaper one exists.
      tags: [search]
      security:
      - {}
      - bearerKey: []
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/VerifyRequest'
            example:
              board: [S..., .#.#, '...G']
              path: [[0, 0], [1, 0], [2, 0], [2, 1], [2, 2], [2, 3]]
      responses:
        '200':
          description: The answer. "There is no route" is one too.
          headers:
            Server-Timing:
              description: Milliseconds spent on `parse` and `search`, and in `total`.
              schema:
                type: string
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Verdict'
        '400':
          description: 'Refused: `malformed-json`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '401':
          description: 'Refused: `unauthorized`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: 'Refused: `forbidden`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: 'Refused: `not-found`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '413':
          description: 'Refused: `too-large`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '414':
          description: 'Refused: `too-large`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '415':
          description: 'Refused: `unsupported`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: 'Refused: `invalid-request`, `invalid-board`, `out-of-bounds`, `start-blocked`, `unsupported`,
            `time-limit`, `memory-limit`, `cost-overflow`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '431':
          description: 'Refused: `too-large`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '500':
          description: 'Refused: `internal`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: 'Refused: `overloaded`, `storage-unavailable`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              description: Seconds to wait before trying again.
              schema:
                type: string
  /v1/batch:
    post:
      operationId: batch
      summary: Answer many queries on one board
      description: The results come in the order of the queries. A bad query gives an error in its place and harms
        no other.
      tags: [search]
      security:
      - {}
      - bearerKey: []
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/BatchRequest'
            example:
              board: [S..., .#.#, '...G']
              queries:
              - goal: [0, 3]
              - preset: race-track
      responses:
        '200':
          description: The answer. "There is no route" is one too.
          headers:
            Server-Timing:
              description: Milliseconds spent on `parse` and `search`, and in `total`.
              schema:
                type: string
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Batch'
        '400':
          description: 'Refused: `malformed-json`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '401':
          description: 'Refused: `unauthorized`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: 'Refused: `forbidden`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: 'Refused: `not-found`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '413':
          description: 'Refused: `too-large`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '414':
          description: 'Refused: `too-large`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '415':
          description: 'Refused: `unsupported`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: 'Refused: `invalid-request`, `invalid-board`, `out-of-bounds`, `start-blocked`, `unsupported`,
            `time-limit`, `memory-limit`, `cost-overflow`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '431':
          description: 'Refused: `too-large`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '500':
          description: 'Refused: `internal`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: 'Refused: `overloaded`, `storage-unavailable`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              description: Seconds to wait before trying again.
              schema:
                type: string
  /v1/matrix:
    post:
      operationId: matrix
      summary: Find the cost from each source to each target
      description: An entry is what a solve between the two points would cost.
      tags: [search]
      security:
      - {}
      - bearerKey: []
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/MatrixRequest'
            example:
              board: [S..., .#.#, '...G']
              sources: [[0, 0], [0, 3]]
              targets: [[2, 0], [2, 3]]
      responses:
        '200':
          description: The answer. "There is no route" is one too.
          headers:
            Server-Timing:
              description: Milliseconds spent on `parse` and `search`, and in `total`.
              schema:
                type: string
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Matrix'
        '400':
          description: 'Refused: `malformed-json`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '401':
          description: 'Refused: `unauthorized`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: 'Refused: `forbidden`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: 'Refused: `not-found`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '413':
          description: 'Refused: `too-large`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '414':
          description: 'Refused: `too-large`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '415':
          description: 'Refused: `unsupported`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: 'Refused: `invalid-request`, `invalid-board`, `out-of-bounds`, `start-blocked`, `unsupported`,
            `time-limit`, `memory-limit`, `cost-overflow`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '431':
          description: 'Refused: `too-large`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '500':
          description: 'Refused: `internal`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: 'Refused: `overloaded`, `storage-unavailable`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              description: Seconds to wait before trying again.
              schema:
                type: string
  /v1/field:
    post:
      operationId: field
      summary: Find the cost from a start to every cell, from every cell to a goal, or of a route through each
      description: |-
        With `max_cost`, this is the range of a unit that has so much to spend. A generated client may read only
        the JSON formats from here: for a file, it calls `/v1/field/file`.
      tags: [search]
      security:
      - {}
      - bearerKey: []
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/FieldRequest'
            example:
              board: [S..., .#.#, '...G']
              max_cost: 4
      responses:
        '200':
          description: The answer. "There is no route" is one too.
          headers:
            Server-Timing:
              description: Milliseconds spent on `parse` and `search`, and in `total`.
              schema:
                type: string
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/CostField'
            application/octet-stream:
              schema:
                type: string
                format: binary
            image/tiff:
              schema:
                type: string
                format: binary
        '400':
          description: 'Refused: `malformed-json`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '401':
          description: 'Refused: `unauthorized`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: 'Refused: `forbidden`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: 'Refused: `not-found`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '413':
          description: 'Refused: `too-large`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '414':
          description: 'Refused: `too-large`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '415':
          description: 'Refused: `unsupported`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: 'Refused: `invalid-request`, `invalid-board`, `out-of-bounds`, `start-blocked`, `unsupported`,
            `time-limit`, `memory-limit`, `cost-overflow`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '431':
          description: 'Refused: `too-large`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '500':
          description: 'Refused: `internal`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: 'Refused: `overloaded`, `storage-unavailable`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              description: Seconds to wait before trying again.
              schema:
                type: string
  /v1/field/file:
    post:
      operationId: field_file
      summary: Get a field as a file
      description: |-
        As `/v1/field`, for clients that expect one type of reply from a route. `format` is `npy`, which is the
        default here, or `geotiff`.
      tags: [search]
      security:
      - {}
      - bearerKey: []
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/FieldRequest'
            example:
              board: [S..., .#.#, '...G']
              format: npy
      responses:
        '200':
          description: The file.
          headers:
            Server-Timing:
              description: Milliseconds spent on `parse` and `search`, and in `total`.
              schema:
                type: string
          content:
            application/octet-stream:
              schema:
                type: string
                format: binary
            image/tiff:
              schema:
                type: string
                format: binary
        '400':
          description: 'Refused: `malformed-json`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '401':
          description: 'Refused: `unauthorized`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: 'Refused: `forbidden`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: 'Refused: `not-found`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '413':
          description: 'Refused: `too-large`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '414':
          description: 'Refused: `too-large`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '415':
          description: 'Refused: `unsupported`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: 'Refused: `invalid-request`, `invalid-board`, `out-of-bounds`, `start-blocked`, `unsupported`,
            `time-limit`, `memory-limit`, `cost-overflow`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '431':
          description: 'Refused: `too-large`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '500':
          description: 'Refused: `internal`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: 'Refused: `overloaded`, `storage-unavailable`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              description: Seconds to wait before trying again.
              schema:
                type: string
  /v1/fleet:
    post:
      operationId: fleet
      summary: Plan paths for many agents, on which no two collide
      description: The plan is the best found in the time allowed. It is known to be the cheapest only if `optimal`
        is true.
      tags: [search]
      security:
      - {}
      - bearerKey: []
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/FleetRequest'
            example:
              board: [S..., .#.#, '...G']
              agents:
              - start: [0, 0]
                goal: [0, 3]
              - start: [0, 3]
                goal: [0, 0]
      responses:
        '200':
          description: The answer. "There is no route" is one too.
          headers:
            Server-Timing:
              description: Milliseconds spent on `parse` and `search`, and in `total`.
              schema:
                type: string
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/FleetPlan'
        '400':
          description: 'Refused: `malformed-json`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '401':
          description: 'Refused: `unauthorized`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: 'Refused: `forbidden`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: 'Refused: `not-found`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '413':
          description: 'Refused: `too-large`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '414':
          description: 'Refused: `too-large`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '415':
          description: 'Refused: `unsupported`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: 'Refused: `invalid-request`, `invalid-board`, `out-of-bounds`, `start-blocked`, `unsupported`,
            `time-limit`, `memory-limit`, `cost-overflow`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '431':
          description: 'Refused: `too-large`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '500':
          description: 'Refused: `internal`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: 'Refused: `overloaded`, `storage-unavailable`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              description: Seconds to wait before trying again.
              schema:
                type: string
  /healthz:
    get:
      operationId: check_health
      summary: Check that the service is alive
      description: Answers however busy the service is, and touches no storage.
      tags: [status]
      responses:
        '200':
          description: The process is alive.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Health'
        '414':
          description: 'Refused: `too-large`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: 'Refused: `invalid-request`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '431':
          description: 'Refused: `too-large`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '500':
          description: 'Refused: `internal`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: 'Refused: `overloaded`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              description: Seconds to wait before trying again.
              schema:
                type: string
  /readyz:
    get:
      operationId: check_readiness
      summary: Check that the service is ready
      description: Storage must be reachable, and the solvers loaded.
      tags: [status]
      responses:
        '200':
          description: The service can take requests.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Health'
        '414':
          description: 'Refused: `too-large`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: 'Refused: `invalid-request`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '431':
          description: 'Refused: `too-large`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '500':
          description: 'Refused: `internal`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: 'Refused: `overloaded`, `storage-unavailable`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              description: Seconds to wait before trying again.
              schema:
                type: string
  /metrics:
    get:
      operationId: read_metrics
      summary: Read the metrics
      description: In Prometheus's text format, summed over the worker processes.
      tags: [status]
      security:
      - {}
      - bearerKey: []
      responses:
        '200':
          description: The metrics.
          content:
            text/plain:
              schema:
                type: string
        '401':
          description: 'Refused: `unauthorized`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: 'Refused: `forbidden`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '414':
          description: 'Refused: `too-large`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: 'Refused: `invalid-request`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '431':
          description: 'Refused: `too-large`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '500':
          description: 'Refused: `internal`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: 'Refused: `overloaded`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              description: Seconds to wait before trying again.
              schema:
                type: string
components:
  schemas:
    Action:
      type: object
      properties:
        tick:
          type: integer
          minimum: 0
          description: Counted from 0.
        action:
          $ref: '#/components/schemas/ActionKind'
          description: What the tick is spent on.
        cell:
          $ref: '#/components/schemas/Point'
          description: Where the agent is afterwards.
        heading:
          description: Null until the agent has one.
          anyOf:
          - $ref: '#/components/schemas/Heading'
          - type: 'null'
        phase:
          $ref: '#/components/schemas/Phase'
          description: Always day without a cycle.
        cost:
          type: number
          description: The cost so far.
          minimum: 0
      required: [action, cell, cost, heading, phase, tick]
    ActionKind:
      type: string
      enum: [move, break, wait, link, jump]
    Agent:
      type: object
      properties:
        start:
          anyOf:
          - $ref: '#/components/schemas/Point'
          - $ref: '#/components/schemas/Pose'
          description: Where it is at tick 0. In metres, it may have a yaw.
        goal:
          $ref: '#/components/schemas/Location'
          description: Where it ends.
        start_heading:
          description: The way it faces at the start. Needs a turn_cost above 0.
          anyOf:
          - $ref: '#/components/schemas/Heading'
          - type: 'null'
        hold:
          type: [integer, 'null']
          minimum: 0
          maximum: 100000
          description: It first stays on its start for this many ticks, and pays for those waits.
        stays:
          type: [boolean, 'null']
          description: Whether it stays on its goal, or leaves the floor after the tick of its arrival. Default
            true.
        previous:
          type: [array, 'null']
          description: Its path from the last plan, cut at the present tick. What still holds of these is the first
            plan.
          items:
            $ref: '#/components/schemas/Location'
      required: [goal, start]
      additionalProperties: false
    Algorithm:
      type: object
      properties:
        name:
          type: string
          description: What to give as `algorithm`.
        description:
          type: string
          description: How it works.
        handles:
          type: string
          description: The requests that it takes.
        exact:
          type: boolean
          description: Whether it always finds the cheapest route.
      required: [description, exact, handles, name]
    AlgorithmList:
      type: object
      properties:
        algorithms:
          type: array
          description: Every solver.
          items:
            $ref: '#/components/schemas/Algorithm'
      required: [algorithms]
    AlgorithmName:
      type: string
      enum: [auto, bucket-astar, turn-astar, break-astar, jump-points, astar, dijkstra, layered-bfs, dominance-bfs,
        cell-bfs, straight-first-bfs]
    Area:
      anyOf:
      - type: array
        items:
          $ref: '#/components/schemas/Location'
      - $ref: '#/components/schemas/Rect'
      - type: string
        minLength: 1
        maxLength: 100
      description: A list of points, a rectangle by two opposite corners, or the name of a terrain.
    Batch:
      type: object
      properties:
        warnings:
          type: array
          description: Only if an inline text was read in a way that you may not expect.
          items:
            $ref: '#/components/schemas/ReadWarning'
        results:
          type: array
          items:
            oneOf:
            - $ref: '#/components/schemas/Solution'
            - $ref: '#/components/schemas/FailedQuery'
          description: One for each query, in order.
      required: [results]
    BatchJob:
      type: object
      properties:
        job_id:
          type: string
          description: What to ask for the job by.
        state:
          $ref: '#/components/schemas/JobState'
          description: The last three are final.
        kind:
          type: string
          const: batch
          description: The route that its request is for.
        created_at:
          type: [string, 'null']
          format: date-time
          description: When it was accepted. Null if a release that kept no times accepted it.
        started_at:
          type: [string, 'null']
          format: date-time
          description: When a worker first took it up.
        ended_at:
          type: [string, 'null']
          format: date-time
          description: When it was done, failed or was cancelled.
        progress:
          description: How far the job has come.
          $ref: '#/components/schemas/Progress'
        result:
          $ref: '#/components/schemas/Batch'
          description: 'If done: what the route would have replied or, if that is a file, where to get it.'
        warnings:
          type: array
          description: Only if something was left out of its inline board, such as a header.
          items:
            $ref: '#/components/schemas/ReadWarning'
        error:
          description: 'If failed: why.'
          $ref: '#/components/schemas/Problem'
        next:
          type: [string, 'null']
          description: 'If done, and `limit` was given: the path and query of the next slice.'
      required: [created_at, ended_at, job_id, kind, progress, started_at, state]
    BatchJobRequest:
      type: object
      properties:
        kind:
          type: string
          const: batch
          description: The route that the request is for.
        request:
          $ref: '#/components/schemas/BatchRequest'
          description: A body for that route. A job's limits on timeout_ms and queries apply.
      required: [kind, request]
      additionalProperties: false
    BatchRequest:
      type: object
      properties:
        board:
          description: Rows of numbers, rows as strings, or one text with line breaks.
          anyOf:
          - $ref: '#/components/schemas/Cells'
          - type: 'null'
        cell_values:
          description: 'walls (the default): 0 is open and 1 a wall. walkable: 1 is open and 0 a wall. weights:
            above 0 is a weight, below 0 a wall. heights: a number is the height of an open cell.'
          anyOf:
          - $ref: '#/components/schemas/CellValues'
          - type: 'null'
        legend:
          description: What each symbol means. It is looked at before cell_values and the default legend.
          anyOf:
          - $ref: '#/components/schemas/Legend'
          - type: 'null'
        resolution:
          type: [number, 'null']
          description: The side of a cell, in metres. It places the board, or replaces the file's own.
          exclusiveMinimum: 0
        origin:
          type: [array, 'null']
          items:
            type: number
          minItems: 3
          maxItems: 3
          description: 'x, y and yaw of the bottom-left corner. Default: the file''s own, or else 0, 0, 0.'
        heights:
          anyOf:
          - type: array
            items:
              type: array
              items:
                type: [number, 'null']
          - type: string
          - type: 'null'
          description: 'For slope: rows of numbers in the board''s shape, or the id of a stored board that has heights.
            They are in the unit of resolution. A cell that cannot be entered may have null.'
        board_id:
          type: [string, 'null']
          description: A stored board, in place of board and the fields that say how to read it.
        timeout_ms:
          type: [integer, 'null']
          minimum: 1
          description: One deadline for the whole request. Default 10,000; for a job, its limit.
        terrain:
          description: A change to every cell of each named terrain, made before edits.
          anyOf:
          - $ref: '#/components/schemas/Terrain'
          - type: 'null'
        edits:
          type: [array, 'null']
          description: Changes to cells and rectangles, for this request only. Later ones win.
          items:
            $ref: '#/components/schemas/Edit'
        links:
          type: [array, 'null']
          description: Ways between cells that are not neighbours. Taking one is optional.
          items:
            $ref: '#/components/schemas/Link'
        closures:
          type: [array, 'null']
          description: Cells that the agent may not be on at some ticks. The route may wait.
          items:
            $ref: '#/components/schemas/Closure'
        locks:
          type: [array, 'null']
          description: Up to 16 keys, and the doors that they open.
          maxItems: 16
          items:
            $ref: '#/components/schemas/Lock'
        preset:
          description: A named set of rules.
          anyOf:
          - $ref: '#/components/schemas/PresetName'
          - type: 'null'
        rules:
          description: Each key replaces the preset's.
          anyOf:
          - $ref: '#/components/schemas/Rules'
          - type: 'null'
        start_heading:
          description: The way the agent faces at the start. Needs a turn_cost above 0, a max_turn_angle under 180,
            or strict_headings.
          anyOf:
          - $ref: '#/components/schemas/Heading'
          - type: 'null'
        snap:
          type: [number, 'null']
          description: A start, goal, waypoint, source or target that is not open to the agent moves to the nearest
            cell that is, by steps that stay within this distance and go into no wall. A solve's lone goal takes
            the nearest that a route can end on. In metres on a board that has a placement, and otherwise in cells.
          minimum: 0
        start:
          anyOf:
          - $ref: '#/components/schemas/Point'
          - $ref: '#/components/schemas/Pose'
          - type: 'null'
          description: '[row, col], or x and y in metres, perhaps with a yaw. Default: the S mark, else the top
            left.'
        goal:
          anyOf:
          - $ref: '#/components/schemas/Point'
          - $ref: '#/components/schemas/Pose'
          - type: 'null'
          description: '[row, col], or x and y in metres, perhaps with a yaw. Default: the G or E marks, else the
            bottom right.'
        starts:
          description: In place of start. The route begins on whichever of its open cells is the cheapest.
          anyOf:
          - $ref: '#/components/schemas/Area'
          - type: 'null'
        goals:
          description: Several goals, of which the cheapest to reach wins.
          anyOf:
          - $ref: '#/components/schemas/Area'
          - type: 'null'
        via:
          type: [array, 'null']
          description: Points to pass on the way.
          items:
            $ref: '#/components/schemas/Location'
        via_order:
          description: 'given (the default), or best: the cheapest order, for up to 15 waypoints.'
          anyOf:
          - $ref: '#/components/schemas/ViaOrder'
          - type: 'null'
        goal_heading:
          description: The way the agent must face at the end. Needs a turn_cost above 0, a max_turn_angle under
            180, or strict_headings.
          anyOf:
          - $ref: '#/components/schemas/Heading'
          - type: 'null'
        avoid:
          type: [array, 'null']
          description: Agents under way. The route may wait, and never shares a cell with one or swaps cells with
            one.
          items:
            $ref: '#/components/schemas/MovingAgent'
        if_unreachable:
          description: 'report (the default), or nearest: end on the reachable open cell nearest to a goal.'
          anyOf:
          - $ref: '#/components/schemas/IfUnreachable'
          - type: 'null'
        algorithm:
          description: 'Default auto: the fastest exact solver for the rules.'
          anyOf:
          - $ref: '#/components/schemas/AlgorithmName'
          - type: 'null'
        path_format:
          description: 'cells (the default): a point per tick. corners: the ends and the turns. none: no points.'
          anyOf:
          - $ref: '#/components/schemas/PathFormat'
          - type: 'null'
        include:
          type: [array, 'null']
          description: Further fields for the reply.
          items:
            $ref: '#/components/schemas/Extra'
        queries:
          type: array
          description: 'Each is laid over the top-level fields: rules and terrain key by key, and edits after theirs.'
          items:
            $ref: '#/components/schemas/Query'
      required: [queries]
      additionalProperties: false
    BoardExtra:
      type: string
      enum: [board]
    BoardFiles:
      type: object
      properties:
        file:
          type: array
          items:
            type: string
            format: binary
      required: [file]
    BoardPage:
      type: object
      properties:
        next:
          type: [string, 'null']
          description: The path and query of the next page. Null on the last.
        unreadable:
          type: array
          description: Only if this page has any that cannot be read.
          items:
            $ref: '#/components/schemas/Unreadable'
        boards:
          type: array
          description: In the order of their ids.
          items:
            $ref: '#/components/schemas/BoardSummary'
      required: [boards, next]
    BoardSummary:
      type: object
      properties:
        board_id:
          type: string
          description: A hash of all that the board holds.
        rows:
          type: integer
          minimum: 0
          description: The height, in cells.
        cols:
          type: integer
          minimum: 0
          description: The width, in cells.
        open_cells:
          type: integer
          minimum: 0
          description: How many cells are neither wall nor solid.
        format:
          $ref: '#/components/schemas/FileFormat'
          description: 'The kind of file that it was read from: json if it came from a base.'
        resolution:
          type: number
          description: The side of a cell, if the board has a placement.
        origin:
          type: array
          items:
            type: number
          description: '[x, y, yaw] of the bottom-left corner, if the board has a placement.'
      required: [board_id, cols, format, open_cells, rows]
    Breakdown:
      type: object
      properties:
        start:
          type: number
          description: The start_cost, and with the weighting visited, the start's own weight.
          minimum: 0
        steps:
          type: number
          description: Paid for moves.
          minimum: 0
        turns:
          type: number
          description: Paid for turns.
          minimum: 0
        breaks:
          type: number
          description: Paid for breaks.
          minimum: 0
        waits:
          type: number
          description: Paid for waits.
          minimum: 0
        links:
          type: number
          description: Paid for links.
          minimum: 0
        jumps:
          type: number
          description: Paid for jumps.
          minimum: 0
      required: [breaks, jumps, links, start, steps, turns, waits]
    CellKind:
      type: string
      enum: [open, wall, solid]
    CellMeaning:
      oneOf:
      - $ref: '#/components/schemas/CellKind'
      - $ref: '#/components/schemas/WeightedCell'
    CellValues:
      type: string
      enum: [walls, walkable, weights, heights]
    Cells:
      anyOf:
      - type: array
        items:
          type: array
          items:
            type: [number, string]
      - type: array
        items:
          type: string
      - type: string
    Clearance:
      type: object
      properties:
        distance:
          type: number
          description: How far beyond the agent's radius walls count. In metres on a board that has a placement,
            and otherwise in cells.
          exclusiveMinimum: 0
        weight:
          type: number
          description: Added to a cell's weight at the radius. It falls evenly to 0 from there.
          minimum: 0
      required: [distance, weight]
      additionalProperties: false
    Closure:
      type: object
      properties:
        cells:
          $ref: '#/components/schemas/Area'
        from:
          type: [integer, 'null']
          minimum: 0
          maximum: 1000000000
          description: The first tick at which they are closed. Default 0.
        until:
          type: [integer, 'null']
          minimum: 0
          maximum: 1000000000
          description: 'The tick at which they open again. Default: never.'
        every:
          type: [integer, 'null']
          minimum: 1
          maximum: 10000
          description: Repeats it after this many ticks.
      additionalProperties: false
      required: [cells]
    CompareRequest:
      type: object
      properties:
        board:
          description: Rows of numbers, rows as strings, or one text with line breaks.
          anyOf:
          - $ref: '#/components/schemas/Cells'
          - type: 'null'
        cell_values:
          description: 'walls (the default): 0 is open and 1 a wall. walkable: 1 is open and 0 a wall. weights:
            above 0 is a weight, below 0 a wall. heights: a number is the height of an open cell.'
          anyOf:
          - $ref: '#/components/schemas/CellValues'
          - type: 'null'
        legend:
          description: What each symbol means. It is looked at before cell_values and the default legend.
          anyOf:
          - $ref: '#/components/schemas/Legend'
          - type: 'null'
        resolution:
          type: [number, 'null']
          description: The side of a cell, in metres. It places the board, or replaces the file's own.
          exclusiveMinimum: 0
        origin:
          type: [array, 'null']
          items:
            type: number
          minItems: 3
          maxItems: 3
          description: 'x, y and yaw of the bottom-left corner. Default: the file''s own, or else 0, 0, 0.'
        heights:
          anyOf:
          - type: array
            items:
              type: array
              items:
                type: [number, 'null']
          - type: string
          - type: 'null'
          description: 'For slope: rows of numbers in the board''s shape, or the id of a stored board that has heights.
            They are in the unit of resolution. A cell that cannot be entered may have null.'
        board_id:
          type: [string, 'null']
          description: A stored board, in place of board and the fields that say how to read it.
        timeout_ms:
          type: [integer, 'null']
          minimum: 1
          description: One deadline for the whole request. Default 10,000; for a job, its limit.
        terrain:
          description: A change to every cell of each named terrain, made before edits.
          anyOf:
          - $ref: '#/components/schemas/Terrain'
          - type: 'null'
        edits:
          type: [array, 'null']
          description: Changes to cells and rectangles, for this request only. Later ones win.
          items:
            $ref: '#/components/schemas/Edit'
        links:
          type: [array, 'null']
          description: Ways between cells that are not neighbours. Taking one is optional.
          items:
            $ref: '#/components/schemas/Link'
        closures:
          type: [array, 'null']
          description: Cells that the agent may not be on at some ticks. The route may wait.
          items:
            $ref: '#/components/schemas/Closure'
        locks:
          type: [array, 'null']
          description: Up to 16 keys, and the doors that they open.
          maxItems: 16
          items:
            $ref: '#/components/schemas/Lock'
        preset:
          description: A named set of rules.
          anyOf:
          - $ref: '#/components/schemas/PresetName'
          - type: 'null'
        rules:
          description: Each key replaces the preset's.
          anyOf:
          - $ref: '#/components/schemas/Rules'
          - type: 'null'
        start_heading:
          description: The way the agent faces at the start. Needs a turn_cost above 0, a max_turn_angle under 180,
            or strict_headings.
          anyOf:
          - $ref: '#/components/schemas/Heading'
          - type: 'null'
        snap:
          type: [number, 'null']
          description: A start, goal, waypoint, source or target that is not open to the agent moves to the nearest
            cell that is, by steps that stay within this distance and go into no wall. A solve's lone goal takes
            the nearest that a route can end on. In metres on a board that has a placement, and otherwise in cells.
          minimum: 0
        start:
          anyOf:
          - $ref: '#/components/schemas/Point'
          - $ref: '#/components/schemas/Pose'
          - type: 'null'
          description: '[row, col], or x and y in metres, perhaps with a yaw. Default: the S mark, else the top
            left.'
        goal:
          anyOf:
          - $ref: '#/components/schemas/Point'
          - $ref: '#/components/schemas/Pose'
          - type: 'null'
          description: '[row, col], or x and y in metres, perhaps with a yaw. Default: the G or E marks, else the
            bottom right.'
        starts:
          description: In place of start. The route begins on whichever of its open cells is the cheapest.
          anyOf:
          - $ref: '#/components/schemas/Area'
          - type: 'null'
        goals:
          description: Several goals, of which the cheapest to reach wins.
          anyOf:
          - $ref: '#/components/schemas/Area'
          - type: 'null'
        via:
          type: [array, 'null']
          description: Points to pass on the way.
          items:
            $ref: '#/components/schemas/Location'
        via_order:
          description: 'given (the default), or best: the cheapest order, for up to 15 waypoints.'
          anyOf:
          - $ref: '#/components/schemas/ViaOrder'
          - type: 'null'
        goal_heading:
          description: The way the agent must face at the end. Needs a turn_cost above 0, a max_turn_angle under
            180, or strict_headings.
          anyOf:
          - $ref: '#/components/schemas/Heading'
          - type: 'null'
        avoid:
          type: [array, 'null']
          description: Agents under way. The route may wait, and never shares a cell with one or swaps cells with
            one.
          items:
            $ref: '#/components/schemas/MovingAgent'
        if_unreachable:
          description: 'report (the default), or nearest: end on the reachable open cell nearest to a goal.'
          anyOf:
          - $ref: '#/components/schemas/IfUnreachable'
          - type: 'null'
        algorithm:
          description: 'Default auto: the fastest exact solver for the rules.'
          anyOf:
          - $ref: '#/components/schemas/AlgorithmName'
          - type: 'null'
        path_format:
          description: 'cells (the default): a point per tick. corners: the ends and the turns. none: no points.'
          anyOf:
          - $ref: '#/components/schemas/PathFormat'
          - type: 'null'
        include:
          type: [array, 'null']
          description: Further fields for the reply.
          items:
            $ref: '#/components/schemas/Extra'
        algorithms:
          type: [array, 'null']
          minItems: 1
          description: 'Default: all that handle the rules.'
          items:
            $ref: '#/components/schemas/AlgorithmName'
      additionalProperties: false
    Comparison:
      type: object
      properties:
        warnings:
          type: array
          description: Only if an inline text was read in a way that you may not expect.
          items:
            $ref: '#/components/schemas/ReadWarning'
        best_cost:
          type: [number, 'null']
          description: The least `cost` in `results`. It is the optimum if any of them is `optimal`.
          minimum: 0
        results:
          type: array
          items:
            oneOf:
            - $ref: '#/components/schemas/TimedSolution'
            - $ref: '#/components/schemas/FailedAlgorithm'
          description: One for each algorithm.
      required: [best_cost, results]
    CostField:
      type: object
      properties:
        warnings:
          type: array
          description: Only if an inline text was read in a way that you may not expect.
          items:
            $ref: '#/components/schemas/ReadWarning'
        snapped:
          type: array
          description: 'With `snap`: the points that were moved.'
          items:
            $ref: '#/components/schemas/SnappedPoint'
        costs:
          type: array
          items:
            type: array
            items:
              type: [number, 'null']
          description: 'If dense: the board''s shape. Null where there is no route within max_cost.'
        reached:
          type: array
          description: 'If sparse: the cells that have a cost, cheapest first.'
          items:
            $ref: '#/components/schemas/ReachedCell'
        nearest:
          type: array
          description: 'If dense and included: for each cell, the position in `starts` or `goals` of one that gives
            it its cost, or null.'
          items:
            type: array
            items:
              type: [integer, 'null']
              minimum: 0
        directions:
          type: array
          description: 'If dense and included: a string a row. 0 to 7 are N, NE and on round to NW, L a link or
            a jump, and . none.'
          items:
            type: string
        reachable:
          type: integer
          minimum: 0
          description: How many cells have a cost.
        explored_states:
          type: integer
          minimum: 0
          description: How many states were expanded. A state is a cell and what the rules remember.
      required: [explored_states, reachable]
    Cycle:
      type: object
      properties:
        day:
          type: integer
          minimum: 1
          description: Ticks of day.
        night:
          type: integer
          minimum: 0
          description: Ticks of night. Day and night together are at most 1000.
        offset:
          type: [integer, 'null']
          description: How far into the cycle the first tick falls. Default 0.
      required: [day, night]
      additionalProperties: false
    Diagonals:
      type: string
      enum: [never, no-corner-cutting, corner-cutting, always]
    Distance:
      type: string
      enum: [steps, ground]
    Edit:
      type: object
      properties:
        cell:
          $ref: '#/components/schemas/Location'
        rect:
          type: array
          items:
            $ref: '#/components/schemas/Location'
          minItems: 2
          maxItems: 2
        to:
          $ref: '#/components/schemas/CellMeaning'
      additionalProperties: false
      required: [to]
      minProperties: 2
      maxProperties: 2
      description: Has `to`, and either `cell` or `rect`.
    Exits:
      type: array
      items:
        $ref: '#/components/schemas/Heading'
      description: 'The headings by which a move may leave the cell. Default: all.'
    Extra:
      type: string
      enum: [actions, explored, breakdown, legs, poses, smooth, geojson]
    FailedAlgorithm:
      type: object
      properties:
        algorithm:
          type: string
          description: The solver that gave up.
        error:
          description: Why.
          $ref: '#/components/schemas/Problem'
      required: [algorithm, error]
    FailedQuery:
      type: object
      properties:
        error:
          description: Why this query has no answer.
          $ref: '#/components/schemas/Problem'
      required: [error]
    Fault:
      type: object
      properties:
        pointer:
          type: string
          description: The field or cell at fault, as a JSON Pointer into the request.
        detail:
          type: string
          description: What is wrong with it.
      required: [detail, pointer]
    FieldExtra:
      type: string
      enum: [directions, nearest]
    FieldFileFormat:
      type: string
      enum: [npy, geotiff]
    FieldFormat:
      type: string
      enum: [dense, sparse, npy, geotiff]
    FieldJob:
      type: object
      properties:
        job_id:
          type: string
          description: What to ask for the job by.
        state:
          $ref: '#/components/schemas/JobState'
          description: The last three are final.
        kind:
          type: string
          const: field
          description: The route that its request is for.
        created_at:
          type: [string, 'null']
          format: date-time
          description: When it was accepted. Null if a release that kept no times accepted it.
        started_at:
          type: [string, 'null']
          format: date-time
          description: When a worker first took it up.
        ended_at:
          type: [string, 'null']
          format: date-time
          description: When it was done, failed or was cancelled.
        progress:
          description: How far the job has come.
          $ref: '#/components/schemas/Progress'
        result:
          oneOf:
          - $ref: '#/components/schemas/CostField'
          - $ref: '#/components/schemas/JobFile'
          description: 'If done: what the route would have replied or, if that is a file, where to get it.'
        warnings:
          type: array
          description: Only if something was left out of its inline board, such as a header.
          items:
            $ref: '#/components/schemas/ReadWarning'
        error:
          description: 'If failed: why.'
          $ref: '#/components/schemas/Problem'
        next:
          type: [string, 'null']
          description: 'If done, and `limit` was given: the path and query of the next slice.'
      required: [created_at, ended_at, job_id, kind, progress, started_at, state]
    FieldJobRequest:
      type: object
      properties:
        kind:
          type: string
          const: field
          description: The route that the request is for.
        request:
          $ref: '#/components/schemas/FieldRequest'
          description: A body for that route. A job's limits on timeout_ms and queries apply.
      required: [kind, request]
      additionalProperties: false
    FieldRequest:
      type: object
      properties:
        board:
          description: Rows of numbers, rows as strings, or one text with line breaks.
          anyOf:
          - $ref: '#/components/schemas/Cells'
          - type: 'null'
        cell_values:
          description: 'walls (the default): 0 is open and 1 a wall. walkable: 1 is open and 0 a wall. weights:
            above 0 is a weight, below 0 a wall. heights: a number is the height of an open cell.'
          anyOf:
          - $ref: '#/components/schemas/CellValues'
          - type: 'null'
        legend:
          description: What each symbol means. It is looked at before cell_values and the default legend.
          anyOf:
          - $ref: '#/components/schemas/Legend'
          - type: 'null'
        resolution:
          type: [number, 'null']
          description: The side of a cell, in metres. It places the board, or replaces the file's own.
          exclusiveMinimum: 0
        origin:
          type: [array, 'null']
          items:
            type: number
          minItems: 3
          maxItems: 3
          description: 'x, y and yaw of the bottom-left corner. Default: the file''s own, or else 0, 0, 0.'
        heights:
          anyOf:
          - type: array
            items:
              type: array
              items:
                type: [number, 'null']
          - type: string
          - type: 'null'
          description: 'For slope: rows of numbers in the board''s shape, or the id of a stored board that has heights.
            They are in the unit of resolution. A cell that cannot be entered may have null.'
        board_id:
          type: [string, 'null']
          description: A stored board, in place of board and the fields that say how to read it.
        timeout_ms:
          type: [integer, 'null']
          minimum: 1
          description: One deadline for the whole request. Default 10,000; for a job, its limit.
        terrain:
          description: A change to every cell of each named terrain, made before edits.
          anyOf:
          - $ref: '#/components/schemas/Terrain'
          - type: 'null'
        edits:
          type: [array, 'null']
          description: Changes to cells and rectangles, for this request only. Later ones win.
          items:
            $ref: '#/components/schemas/Edit'
        links:
          type: [array, 'null']
          description: Ways between cells that are not neighbours. Taking one is optional.
          items:
            $ref: '#/components/schemas/Link'
        closures:
          type: [array, 'null']
          description: Cells that the agent may not be on at some ticks. The route may wait.
          items:
            $ref: '#/components/schemas/Closure'
        locks:
          type: [array, 'null']
          description: Up to 16 keys, and the doors that they open.
          maxItems: 16
          items:
            $ref: '#/components/schemas/Lock'
        preset:
          description: A named set of rules.
          anyOf:
          - $ref: '#/components/schemas/PresetName'
          - type: 'null'
        rules:
          description: Each key replaces the preset's.
          anyOf:
          - $ref: '#/components/schemas/Rules'
          - type: 'null'
        start_heading:
          description: The way the agent faces at the start. Needs a turn_cost above 0, a max_turn_angle under 180,
            or strict_headings.
          anyOf:
          - $ref: '#/components/schemas/Heading'
          - type: 'null'
        snap:
          type: [number, 'null']
          description: A start, goal, waypoint, source or target that is not open to the agent moves to the nearest
            cell that is, by steps that stay within this distance and go into no wall. A solve's lone goal takes
            the nearest that a route can end on. In metres on a board that has a placement, and otherwise in cells.
          minimum: 0
        start:
          anyOf:
          - $ref: '#/components/schemas/Point'
          - $ref: '#/components/schemas/Pose'
          - type: 'null'
          description: '[row, col], or x and y in metres, perhaps with a yaw. Default: the S mark, else the top
            left.'
        goal:
          anyOf:
          - $ref: '#/components/schemas/Point'
          - $ref: '#/components/schemas/Pose'
          - type: 'null'
          description: 'In place of start: each cell''s figure is then what a solve from it would cost. With start
            or starts, a corridor: what a solve would cost with that cell as its one waypoint.'
        goals:
          description: The same, toward whichever of these is the cheapest to reach.
          anyOf:
          - $ref: '#/components/schemas/Area'
          - type: 'null'
        starts:
          description: In place of start. The route begins on whichever of its open cells is the cheapest.
          anyOf:
          - $ref: '#/components/schemas/Area'
          - type: 'null'
        goal_heading:
          description: 'With goal or goals: the way the agent must face there. Needs a turn_cost above 0, a max_turn_angle
            under 180, or strict_headings.'
          anyOf:
          - $ref: '#/components/schemas/Heading'
          - type: 'null'
        max_cost:
          type: [number, 'null']
          description: Cells that cost more than this are null.
          minimum: 0
        format:
          description: 'dense (the default): costs, in the board''s shape. sparse: reached, a list of the cells
            that have a cost. npy: the body is a NumPy file of float64, with inf for null. geotiff: the body is
            a GeoTIFF that lies over the board, with no-data for null, and nearest, if included, as a second band.'
          anyOf:
          - $ref: '#/components/schemas/FieldFormat'
          - type: 'null'
        include:
          type: [array, 'null']
          description: 'directions: the step from each cell toward the goal, or back toward the start. nearest:
            which of the list in starts, or else in goals, gives each cell its figure.'
          items:
            $ref: '#/components/schemas/FieldExtra'
      additionalProperties: false
    FileFormat:
      type: string
      enum: [drawing, table, judge, json, ascii-grid, geotiff, npy, movingai, image, ros, tiled]
    FleetExtra:
      type: string
      enum: [order]
    FleetJob:
      type: object
      properties:
        job_id:
          type: string
          description: What to ask for the job by.
        state:
          $ref: '#/components/schemas/JobState'
          description: The last three are final.
        kind:
          type: string
          const: fleet
          description: The route that its request is for.
        created_at:
          type: [string, 'null']
          format: date-time
          description: When it was accepted. Null if a release that kept no times accepted it.
        started_at:
          type: [string, 'null']
          format: date-time
          description: When a worker first took it up.
        ended_at:
          type: [string, 'null']
          format: date-time
          description: When it was done, failed or was cancelled.
        progress:
          description: How far the job has come.
          $ref: '#/components/schemas/Progress'
        result:
          $ref: '#/components/schemas/FleetPlan'
          description: 'If done: what the route would have replied or, if that is a file, where to get it.'
        warnings:
          type: array
          description: Only if something was left out of its inline board, such as a header.
          items:
            $ref: '#/components/schemas/ReadWarning'
        error:
          description: 'If failed: why.'
          $ref: '#/components/schemas/Problem'
        next:
          type: [string, 'null']
          description: 'If done, and `limit` was given: the path and query of the next slice.'
      required: [created_at, ended_at, job_id, kind, progress, started_at, state]
    FleetJobRequest:
      type: object
      properties:
        kind:
          type: string
          const: fleet
          description: The route that the request is for.
        request:
          $ref: '#/components/schemas/FleetRequest'
          description: A body for that route. A job's limits on timeout_ms and queries apply.
      required: [kind, request]
      additionalProperties: false
    FleetPlan:
      type: object
      properties:
        warnings:
          type: array
          description: Only if an inline text was read in a way that you may not expect.
          items:
            $ref: '#/components/schemas/ReadWarning'
        status:
          $ref: '#/components/schemas/PlanStatus'
          description: 'unreachable: it is proved that there is no plan.'
        paths:
          type: array
          description: For each agent, a point per tick, up to its last arrival. Empty if unreachable.
          items:
            type: array
            items:
              $ref: '#/components/schemas/Point'
        cost:
          type: [number, 'null']
          description: The sum of the agents' costs. Null if unreachable.
          minimum: 0
        makespan:
          type: [integer, 'null']
          minimum: 0
          description: The last tick. Null if unreachable.
        lower_bound:
          type: [number, 'null']
          description: A cost that no plan can beat. Null if unreachable.
          minimum: 0
        optimal:
          type: boolean
          description: Whether cost equals lower_bound. If not, a cheaper plan may exist.
        blocked_agents:
          type: array
          description: 'If unreachable: positions of the agents that have no route even alone.'
          items:
            type: integer
            minimum: 0
        order:
          type: array
          description: 'If included: for each agent, the steps that wait for another, by rising index.'
          items:
            type: array
            items:
              $ref: '#/components/schemas/Precedence'
        algorithm:
          type: string
          description: The planner that ran.
        explored_states:
          type: integer
          minimum: 0
          description: How many states were expanded. A state is a cell and what the rules remember.
      required: [algorithm, cost, explored_states, lower_bound, makespan, optimal, paths, status]
    FleetRequest:
      type: object
      properties:
        board:
          description: Rows of numbers, rows as strings, or one text with line breaks.
          anyOf:
          - $ref: '#/components/schemas/Cells'
          - type: 'null'
        cell_values:
          description: 'walls (the default): 0 is open and 1 a wall. walkable: 1 is open and 0 a wall. weights:
            above 0 is a weight, below 0 a wall. heights: a number is the height of an open cell.'
          anyOf:
          - $ref: '#/components/schemas/CellValues'
          - type: 'null'
        legend:
          description: What each symbol means. It is looked at before cell_values and the default legend.
          anyOf:
          - $ref: '#/components/schemas/Legend'
          - type: 'null'
        resolution:
          type: [number, 'null']
          description: The side of a cell, in metres. It places the board, or replaces the file's own.
          exclusiveMinimum: 0
        origin:
          type: [array, 'null']
          items:
            type: number
          minItems: 3
          maxItems: 3
          description: 'x, y and yaw of the bottom-left corner. Default: the file''s own, or else 0, 0, 0.'
        heights:
          anyOf:
          - type: array
            items:
              type: array
              items:
                type: [number, 'null']
          - type: string
          - type: 'null'
          description: 'For slope: rows of numbers in the board''s shape, or the id of a stored board that has heights.
            They are in the unit of resolution. A cell that cannot be entered may have null.'
        board_id:
          type: [string, 'null']
          description: A stored board, in place of board and the fields that say how to read it.
        timeout_ms:
          type: [integer, 'null']
          minimum: 1
          description: One deadline for the whole request. Default 10,000; for a job, its limit.
        terrain:
          description: A change to every cell of each named terrain, made before edits.
          anyOf:
          - $ref: '#/components/schemas/Terrain'
          - type: 'null'
        edits:
          type: [array, 'null']
          description: Changes to cells and rectangles, for this request only. Later ones win.
          items:
            $ref: '#/components/schemas/Edit'
        agents:
          type: array
          minItems: 1
          description: No two may share a start, nor a goal unless neither stays.
          items:
            $ref: '#/components/schemas/Agent'
        rules:
          description: Only step_cost, turn_cost, wait_cost. Any other is unsupported.
          anyOf:
          - $ref: '#/components/schemas/Rules'
          - type: 'null'
        closures:
          type: [array, 'null']
          description: Cells that no agent may be on at some ticks, even one that has arrived.
          items:
            $ref: '#/components/schemas/Closure'
        include:
          type: [array, 'null']
          description: 'order: who waits for whom, so that late robots never meet. The plan then has no rotation.'
          items:
            $ref: '#/components/schemas/FleetExtra'
        improve_ms:
          type: [integer, 'null']
          minimum: 0
          maximum: 86400000
          description: How long to improve the first plan, within the deadline, unless it is proved the cheapest
            sooner. With 0, equal requests get equal replies. Default 1,000.
      required: [agents]
      additionalProperties: false
    Heading:
      type: string
      enum: [N, NE, E, SE, S, SW, W, NW]
    Health:
      type: object
      properties:
        status:
          $ref: '#/components/schemas/HealthStatus'
          description: 'Always ok: anything else is a refusal.'
      required: [status]
    HealthStatus:
      type: string
      enum: [ok]
    HeightUnit:
      type: string
      enum: [m, cm, ft, us-ft]
    IfUnreachable:
      type: string
      enum: [report, nearest]
    Job:
      oneOf:
      - $ref: '#/components/schemas/SolveJob'
      - $ref: '#/components/schemas/BatchJob'
      - $ref: '#/components/schemas/MatrixJob'
      - $ref: '#/components/schemas/FieldJob'
      - $ref: '#/components/schemas/FleetJob'
      discriminator:
        propertyName: kind
        mapping:
          solve: '#/components/schemas/SolveJob'
          batch: '#/components/schemas/BatchJob'
          matrix: '#/components/schemas/MatrixJob'
          field: '#/components/schemas/FieldJob'
          fleet: '#/components/schemas/FleetJob'
    JobFile:
      type: object
      properties:
        format:
          $ref: '#/components/schemas/FieldFileFormat'
          description: The kind of file.
        bytes:
          type: integer
          minimum: 0
          description: Its length.
        href:
          type: string
          description: The path from which to get it.
      required: [bytes, format, href]
    JobKind:
      type: string
      enum: [solve, batch, matrix, field, fleet]
    JobPage:
      type: object
      properties:
        next:
          type: [string, 'null']
          description: The path and query of the next page. Null on the last.
        unreadable:
          type: array
          description: Only if this page has any that cannot be read.
          items:
            $ref: '#/components/schemas/Unreadable'
        jobs:
          type: array
          description: The newest first, without results.
          items:
            $ref: '#/components/schemas/Job'
      required: [jobs, next]
    JobRequest:
      oneOf:
      - $ref: '#/components/schemas/SolveJobRequest'
      - $ref: '#/components/schemas/BatchJobRequest'
      - $ref: '#/components/schemas/MatrixJobRequest'
      - $ref: '#/components/schemas/FieldJobRequest'
      - $ref: '#/components/schemas/FleetJobRequest'
      discriminator:
        propertyName: kind
        mapping:
          solve: '#/components/schemas/SolveJobRequest'
          batch: '#/components/schemas/BatchJobRequest'
          matrix: '#/components/schemas/MatrixJobRequest'
          field: '#/components/schemas/FieldJobRequest'
          fleet: '#/components/schemas/FleetJobRequest'
    JobState:
      type: string
      enum: [queued, running, done, failed, cancelled]
    Jump:
      type: object
      properties:
        by:
          $ref: '#/components/schemas/Point'
          description: Rows down and columns right, up to 1,000,000 each way.
        cost:
          type: [number, 'null']
          description: 'Its whole price. Default: step_cost.'
          minimum: 0
      required: [by]
      additionalProperties: false
    Leg:
      type: object
      properties:
        to:
          $ref: '#/components/schemas/Point'
          description: A waypoint, or the route's end.
        cost:
          type: number
          description: With the turn into its first move. The legs add up to the route's cost.
          minimum: 0
        path:
          type: array
          description: In the path_format asked for.
          items:
            $ref: '#/components/schemas/Point'
      required: [cost, path, to]
    Legend:
      type: object
      additionalProperties:
        anyOf:
        - $ref: '#/components/schemas/CellKind'
        - $ref: '#/components/schemas/LegendCell'
        - type: 'null'
    LegendCell:
      type: object
      properties:
        kind:
          $ref: '#/components/schemas/CellKind'
        weight:
          type: number
          minimum: 0
        exits:
          $ref: '#/components/schemas/Exits'
        terrain:
          type: string
          minLength: 1
          maxLength: 100
      additionalProperties: false
      minProperties: 1
      dependentSchemas:
        weight:
          properties:
            kind:
              const: open
    Link:
      type: object
      properties:
        from:
          $ref: '#/components/schemas/Location'
          description: Where it is taken.
        to:
          $ref: '#/components/schemas/Location'
          description: Where it leads. Not the same cell, nor a neighbour.
        cost:
          type: [number, 'null']
          description: 'Its whole price. Default: step_cost.'
          minimum: 0
        both_ways:
          type: [boolean, 'null']
          description: Whether it can also be taken back. Default false.
      required: [from, to]
      additionalProperties: false
    Location:
      anyOf:
      - $ref: '#/components/schemas/Point'
      - $ref: '#/components/schemas/Position'
      description: '[row, col] or, on a board that has a placement, x and y in metres.'
    Lock:
      type: object
      properties:
        key:
          $ref: '#/components/schemas/Area'
          description: Where the key lies.
        door:
          description: Without the key, these cells cannot be entered, nor do they count as open beside a diagonal.
          anyOf:
          - $ref: '#/components/schemas/Area'
          - type: 'null'
        required:
          type: [boolean, 'null']
          description: Whether a route may end only once it holds the key. Default false.
      required: [key]
      additionalProperties: false
    Matrix:
      type: object
      properties:
        warnings:
          type: array
          description: Only if an inline text was read in a way that you may not expect.
          items:
            $ref: '#/components/schemas/ReadWarning'
        snapped:
          type: array
          description: 'With `snap`: the points that were moved.'
          items:
            $ref: '#/components/schemas/SnappedPoint'
        costs:
          type: array
          items:
            type: array
            items:
              type: [number, 'null']
          description: A row for each source and a column for each target. Null where there is no route.
        blocked_sources:
          type: array
          description: Positions of the sources that cannot be stood on.
          items:
            type: integer
            minimum: 0
        blocked_targets:
          type: array
          description: Positions of the targets that cannot be entered.
          items:
            type: integer
            minimum: 0
        explored_states:
          type: integer
          minimum: 0
          description: How many states were expanded. A state is a cell and what the rules remember.
      required: [blocked_sources, blocked_targets, costs, explored_states]
    MatrixJob:
      type: object
      properties:
        job_id:
          type: string
          description: What to ask for the job by.
        state:
          $ref: '#/components/schemas/JobState'
          description: The last three are final.
        kind:
          type: string
          const: matrix
          description: The route that its request is for.
        created_at:
          type: [string, 'null']
          format: date-time
          description: When it was accepted. Null if a release that kept no times accepted it.
        started_at:
          type: [string, 'null']
          format: date-time
          description: When a worker first took it up.
        ended_at:
          type: [string, 'null']
          format: date-time
          description: When it was done, failed or was cancelled.
        progress:
          description: How far the job has come.
          $ref: '#/components/schemas/Progress'
        result:
          $ref: '#/components/schemas/Matrix'
          description: 'If done: what the route would have replied or, if that is a file, where to get it.'
        warnings:
          type: array
          description: Only if something was left out of its inline board, such as a header.
          items:
            $ref: '#/components/schemas/ReadWarning'
        error:
          description: 'If failed: why.'
          $ref: '#/components/schemas/Problem'
        next:
          type: [string, 'null']
          description: 'If done, and `limit` was given: the path and query of the next slice.'
      required: [created_at, ended_at, job_id, kind, progress, started_at, state]
    MatrixJobRequest:
      type: object
      properties:
        kind:
          type: string
          const: matrix
          description: The route that the request is for.
        request:
          $ref: '#/components/schemas/MatrixRequest'
          description: A body for that route. A job's limits on timeout_ms and queries apply.
      required: [kind, request]
      additionalProperties: false
    MatrixRequest:
      type: object
      properties:
        board:
          description: Rows of numbers, rows as strings, or one text with line breaks.
          anyOf:
          - $ref: '#/components/schemas/Cells'
          - type: 'null'
        cell_values:
          description: 'walls (the default): 0 is open and 1 a wall. walkable: 1 is open and 0 a wall. weights:
            above 0 is a weight, below 0 a wall. heights: a number is the height of an open cell.'
          anyOf:
          - $ref: '#/components/schemas/CellValues'
          - type: 'null'
        legend:
          description: What each symbol means. It is looked at before cell_values and the default legend.
          anyOf:
          - $ref: '#/components/schemas/Legend'
          - type: 'null'
        resolution:
          type: [number, 'null']
          description: The side of a cell, in metres. It places the board, or replaces the file's own.
          exclusiveMinimum: 0
        origin:
          type: [array, 'null']
          items:
            type: number
          minItems: 3
          maxItems: 3
          description: 'x, y and yaw of the bottom-left corner. Default: the file''s own, or else 0, 0, 0.'
        heights:
          anyOf:
          - type: array
            items:
              type: array
              items:
                type: [number, 'null']
          - type: string
          - type: 'null'
          description: 'For slope: rows of numbers in the board''s shape, or the id of a stored board that has heights.
            They are in the unit of resolution. A cell that cannot be entered may have null.'
        board_id:
          type: [string, 'null']
          description: A stored board, in place of board and the fields that say how to read it.
        timeout_ms:
          type: [integer, 'null']
          minimum: 1
          description: One deadline for the whole request. Default 10,000; for a job, its limit.
        terrain:
          description: A change to every cell of each named terrain, made before edits.
          anyOf:
          - $ref: '#/components/schemas/Terrain'
          - type: 'null'
        edits:
          type: [array, 'null']
          description: Changes to cells and rectangles, for this request only. Later ones win.
          items:
            $ref: '#/components/schemas/Edit'
        links:
          type: [array, 'null']
          description: Ways between cells that are not neighbours. Taking one is optional.
          items:
            $ref: '#/components/schemas/Link'
        closures:
          type: [array, 'null']
          description: Cells that the agent may not be on at some ticks. The route may wait.
          items:
            $ref: '#/components/schemas/Closure'
        locks:
          type: [array, 'null']
          description: Up to 16 keys, and the doors that they open.
          maxItems: 16
          items:
            $ref: '#/components/schemas/Lock'
        preset:
          description: A named set of rules.
          anyOf:
          - $ref: '#/components/schemas/PresetName'
          - type: 'null'
        rules:
          description: Each key replaces the preset's.
          anyOf:
          - $ref: '#/components/schemas/Rules'
          - type: 'null'
        start_heading:
          description: The way the agent faces at the start. Needs a turn_cost above 0, a max_turn_angle under 180,
            or strict_headings.
          anyOf:
          - $ref: '#/components/schemas/Heading'
          - type: 'null'
        snap:
          type: [number, 'null']
          description: A start, goal, waypoint, source or target that is not open to the agent moves to the nearest
            cell that is, by steps that stay within this distance and go into no wall. A solve's lone goal takes
            the nearest that a route can end on. In metres on a board that has a placement, and otherwise in cells.
          minimum: 0
        sources:
          type: array
          minItems: 1
          description: One row of the matrix each.
          items:
            $ref: '#/components/schemas/Location'
        targets:
          type: array
          minItems: 1
          description: One column of the matrix each.
          items:
            $ref: '#/components/schemas/Location'
      required: [sources, targets]
      additionalProperties: false
    MissingResource:
      type: string
      enum: [board, job, path]
    MovingAgent:
      type: object
      properties:
        path:
          type: array
          minItems: 1
          description: Its point at each tick.
          items:
            $ref: '#/components/schemas/Location'
        start_tick:
          type: [integer, 'null']
          minimum: 0
          maximum: 1000000
          description: The tick of its first point. Before that it is nowhere. Default 0.
        stays:
          type: [boolean, 'null']
          description: Whether it stays on its last point for good, or is then gone. Default true.
      required: [path]
      additionalProperties: false
    NewBoard:
      type: object
      properties:
        board:
          description: Rows of numbers, rows as strings, or one text with line breaks.
          anyOf:
          - $ref: '#/components/schemas/Cells'
          - type: 'null'
        cell_values:
          description: 'walls (the default): 0 is open and 1 a wall. walkable: 1 is open and 0 a wall. weights:
            above 0 is a weight, below 0 a wall. heights: a number is the height of an open cell.'
          anyOf:
          - $ref: '#/components/schemas/CellValues'
          - type: 'null'
        legend:
          description: What each symbol means. It is looked at before cell_values and the default legend.
          anyOf:
          - $ref: '#/components/schemas/Legend'
          - type: 'null'
        resolution:
          type: [number, 'null']
          description: The side of a cell, in metres. It places the board, or replaces the file's own.
          exclusiveMinimum: 0
        origin:
          type: [array, 'null']
          items:
            type: number
          minItems: 3
          maxItems: 3
          description: 'x, y and yaw of the bottom-left corner. Default: the file''s own, or else 0, 0, 0.'
        heights:
          anyOf:
          - type: array
            items:
              type: array
              items:
                type: [number, 'null']
          - type: string
          - type: 'null'
          description: 'For slope: rows of numbers in the board''s shape, or the id of a stored board that has heights.
            They are in the unit of resolution. A cell that cannot be entered may have null.'
        base:
          type: [string, 'null']
          description: A stored board to start from, in place of board, cell_values and legend.
        terrain:
          description: 'With base: a change to every cell of each named terrain, made before edits.'
          anyOf:
          - $ref: '#/components/schemas/Terrain'
          - type: 'null'
        edits:
          type: [array, 'null']
          description: 'With base: changes to it. A word or a weight clears the cell''s terrain.'
          items:
            $ref: '#/components/schemas/Edit'
      additionalProperties: false
    PathFormat:
      type: string
      enum: [cells, corners, none]
    Phase:
      type: string
      enum: [day, night]
    PictureFormat:
      type: string
      enum: [svg, png]
    PictureOf:
      type: string
      enum: [solve, field, fleet]
    PlanStatus:
      type: string
      enum: [solved, unreachable]
    Point:
      type: array
      items:
        type: integer
      minItems: 2
      maxItems: 2
    Pose:
      type: object
      properties:
        x:
          type: number
          description: In metres, or in a distorted raster's own coordinates.
        y:
          type: number
          description: In metres, or in a distorted raster's own coordinates.
        yaw:
          type: [number, 'null']
          description: 'In radians: 0 faces along x, and pi/2 along y.'
      additionalProperties: false
      required: [x, y]
    Position:
      type: object
      properties:
        x:
          type: number
          description: In metres, or in a distorted raster's own coordinates.
        y:
          type: number
          description: In metres, or in a distorted raster's own coordinates.
      additionalProperties: false
      required: [x, y]
    Precedence:
      type: object
      properties:
        index:
          type: integer
          minimum: 0
          description: The point of the agent's own path that the step leads to.
        after:
          type: array
          minItems: 2
          description: The other agent, and the index of its path that it must have reached. One past its last means
            that it has left the floor.
          maxItems: 2
          items:
            type: integer
            minimum: 0
      required: [after, index]
    Preset:
      type: object
      properties:
        name:
          type: string
          description: What to give as `preset`.
        description:
          type: string
          description: The problem that it answers.
        rules:
          $ref: '#/components/schemas/Rules'
          description: The rules that it sets.
        needs:
          type: array
          description: The rules that a request must add.
          items:
            type: string
      required: [description, name, needs, rules]
    PresetList:
      type: object
      properties:
        presets:
          type: array
          description: Every preset.
          items:
            $ref: '#/components/schemas/Preset'
      required: [presets]
    PresetName:
      type: string
      enum: [race-track, wall-break, wall-break-day-night, least-cost-path, hiking]
    Problem:
      type: object
      properties:
        title:
          type: string
          description: The kind of refusal, in words.
        status:
          type: integer
          minimum: 0
          description: The HTTP status.
        detail:
          type: string
          description: What went wrong, for people. The wording may change.
        code:
          $ref: '#/components/schemas/ProblemCode'
          description: The kind of refusal, for programs. It stays the same between releases.
        errors:
          type: array
          description: The fields at fault.
          items:
            $ref: '#/components/schemas/Fault'
        resource:
          $ref: '#/components/schemas/MissingResource'
          description: 'With `not-found`: what is missing.'
        request_id:
          type: string
          description: 'With `internal`: where to look in the server''s log.'
      required: [code, detail, status, title]
    ProblemCode:
      type: string
      enum: [malformed-json, unauthorized, forbidden, not-found, method-not-allowed, too-large, invalid-request,
        invalid-board, out-of-bounds, start-blocked, unsupported, time-limit, memory-limit, cost-overflow, internal,
        overloaded, storage-unavailable, storage-full]
    Progress:
      type: object
      properties:
        done:
          type: integer
          minimum: 0
          description: How many are answered and stored.
        total:
          type: integer
          minimum: 0
          description: A batch's queries, a matrix's sources, or else 1.
      required: [done, total]
    Query:
      type: object
      properties:
        terrain:
          description: A change to every cell of each named terrain, made before edits.
          anyOf:
          - $ref: '#/components/schemas/Terrain'
          - type: 'null'
        edits:
          type: [array, 'null']
          description: Changes to cells and rectangles, for this request only. Later ones win.
          items:
            $ref: '#/components/schemas/Edit'
        links:
          type: [array, 'null']
          description: Ways between cells that are not neighbours. Taking one is optional.
          items:
            $ref: '#/components/schemas/Link'
        closures:
          type: [array, 'null']
          description: Cells that the agent may not be on at some ticks. The route may wait.
          items:
            $ref: '#/components/schemas/Closure'
        locks:
          type: [array, 'null']
          description: Up to 16 keys, and the doors that they open.
          maxItems: 16
          items:
            $ref: '#/components/schemas/Lock'
        preset:
          description: A named set of rules.
          anyOf:
          - $ref: '#/components/schemas/PresetName'
          - type: 'null'
        rules:
          description: Each key replaces the preset's.
          anyOf:
          - $ref: '#/components/schemas/Rules'
          - type: 'null'
        start_heading:
          description: The way the agent faces at the start. Needs a turn_cost above 0, a max_turn_angle under 180,
            or strict_headings.
          anyOf:
          - $ref: '#/components/schemas/Heading'
          - type: 'null'
        snap:
          type: [number, 'null']
          description: A start, goal, waypoint, source or target that is not open to the agent moves to the nearest
            cell that is, by steps that stay within this distance and go into no wall. A solve's lone goal takes
            the nearest that a route can end on. In metres on a board that has a placement, and otherwise in cells.
          minimum: 0
        start:
          anyOf:
          - $ref: '#/components/schemas/Point'
          - $ref: '#/components/schemas/Pose'
          - type: 'null'
          description: '[row, col], or x and y in metres, perhaps with a yaw. Default: the S mark, else the top
            left.'
        goal:
          anyOf:
          - $ref: '#/components/schemas/Point'
          - $ref: '#/components/schemas/Pose'
          - type: 'null'
          description: '[row, col], or x and y in metres, perhaps with a yaw. Default: the G or E marks, else the
            bottom right.'
        starts:
          description: In place of start. The route begins on whichever of its open cells is the cheapest.
          anyOf:
          - $ref: '#/components/schemas/Area'
          - type: 'null'
        goals:
          description: Several goals, of which the cheapest to reach wins.
          anyOf:
          - $ref: '#/components/schemas/Area'
          - type: 'null'
        via:
          type: [array, 'null']
          description: Points to pass on the way.
          items:
            $ref: '#/components/schemas/Location'
        via_order:
          description: 'given (the default), or best: the cheapest order, for up to 15 waypoints.'
          anyOf:
          - $ref: '#/components/schemas/ViaOrder'
          - type: 'null'
        goal_heading:
          description: The way the agent must face at the end. Needs a turn_cost above 0, a max_turn_angle under
            180, or strict_headings.
          anyOf:
          - $ref: '#/components/schemas/Heading'
          - type: 'null'
        avoid:
          type: [array, 'null']
          description: Agents under way. The route may wait, and never shares a cell with one or swaps cells with
            one.
          items:
            $ref: '#/components/schemas/MovingAgent'
        if_unreachable:
          description: 'report (the default), or nearest: end on the reachable open cell nearest to a goal.'
          anyOf:
          - $ref: '#/components/schemas/IfUnreachable'
          - type: 'null'
        algorithm:
          description: 'Default auto: the fastest exact solver for the rules.'
          anyOf:
          - $ref: '#/components/schemas/AlgorithmName'
          - type: 'null'
        path_format:
          description: 'cells (the default): a point per tick. corners: the ends and the turns. none: no points.'
          anyOf:
          - $ref: '#/components/schemas/PathFormat'
          - type: 'null'
        include:
          type: [array, 'null']
          description: Further fields for the reply.
          items:
            $ref: '#/components/schemas/Extra'
      additionalProperties: false
    ReachedCell:
      type: object
      properties:
        cell:
          $ref: '#/components/schemas/Point'
          description: A cell within reach.
        cost:
          type: number
          description: Its cost.
          minimum: 0
        next:
          anyOf:
          - $ref: '#/components/schemas/Point'
          - type: 'null'
          description: 'With directions: the next cell toward the goal, or back toward the start. Null on those.'
        nearest:
          type: integer
          minimum: 0
          description: 'If included: the position in `starts` or `goals` of one that gives it this cost.'
      required: [cell, cost]
    ReadWarning:
      type: object
      properties:
        code:
          type: string
          description: The kind of warning, for programs. It stays the same between releases.
        detail:
          type: string
          description: What was read how, and the option that reads it otherwise.
      required: [code, detail]
    Reason:
      type: string
      enum: [goal-blocked, no-route]
    Rect:
      type: object
      properties:
        rect:
          type: array
          items:
            $ref: '#/components/schemas/Location'
          minItems: 2
          maxItems: 2
      additionalProperties: false
      required: [rect]
    RouteFeature:
      type: object
      properties:
        type:
          type: string
          description: Feature.
        geometry:
          description: Null if there is no route.
          anyOf:
          - $ref: '#/components/schemas/RouteGeometry'
          - type: 'null'
        properties:
          description: For a GIS's table of attributes.
          $ref: '#/components/schemas/RouteProperties'
      required: [geometry, properties, type]
    RouteGeometry:
      type: object
      properties:
        type:
          type: string
          description: LineString, or MultiLineString if it is cut at the antimeridian.
        coordinates:
          type: array
          items: {}
          description: As GeoJSON has them for that type.
      required: [coordinates, type]
    RouteProperties:
      type: object
      properties:
        status:
          type: string
          description: The reply's own.
        cost:
          type: [number, 'null']
          description: The reply's own.
          minimum: 0
        length:
          type: [number, 'null']
          description: Of the moves, in metres.
          minimum: 0
      required: [cost, length, status]
    Rules:
      type: object
      properties:
        start_cost:
          type: [number, 'null']
          description: Charged once. Default 0.
          minimum: 0
        step_cost:
          type: [number, 'null']
          description: Per move, times the weight of the cell entered. Default 1.
          minimum: 0
        turn_cost:
          type: [number, 'null']
          description: Per 90 degrees between one move and the next. Default 0.
          minimum: 0
        max_breaks:
          type: [integer, 'null']
          minimum: 0
          description: How many times a wall may be entered. Default 0.
        break_cost:
          type: [number, 'null']
          description: Added per break. Default 0; required with breaks on a board that has weights.
          minimum: 0
        cycle:
          description: Day and night. Walls break by day only, and a tick may be spent waiting.
          anyOf:
          - $ref: '#/components/schemas/Cycle'
          - type: 'null'
        wait_cost:
          type: [number, 'null']
          description: 'Per tick waited. Default: step_cost.'
          minimum: 0
        diagonals:
          description: Whether a move may be diagonal, and past which corners. Default never.
          anyOf:
          - $ref: '#/components/schemas/Diagonals'
          - type: 'null'
        diagonal_factor:
          type: [number, 'null']
          description: 'Multiplies a diagonal move''s step. Default: the square root of 2.'
          minimum: 0
        agent_size:
          type: [integer, 'null']
          minimum: 1
          description: The side of the square that the agent covers. Default 1.
        agent_radius:
          type: [number, 'null']
          description: A round agent, which may touch a wall, a solid cell or the board's edge, and never overlaps
            one. Its diagonal moves cut no corners. In metres on a board that has a placement, and otherwise in
            cells. Default 0.
          minimum: 0
        clearance:
          description: Makes cells near walls more costly, so that routes keep away from them.
          anyOf:
          - $ref: '#/components/schemas/Clearance'
          - type: 'null'
        weighting:
          description: 'Which weight a move pays. entered (the default): that of the cell it enters. mean: the mean
            of its two cells''. visited: as entered, and the start''s own weight is paid once too.'
          anyOf:
          - $ref: '#/components/schemas/Weighting'
          - type: 'null'
        min_straight:
          type: [integer, 'null']
          minimum: 1
          maximum: 1000
          description: The fewest moves in any straight run. Default 1.
        max_straight:
          type: [integer, 'null']
          minimum: 1
          maximum: 1000
          description: 'The most moves in any straight run. Default: no limit.'
        max_turn_angle:
          type: [integer, 'null']
          minimum: 0
          maximum: 180
          description: The sharpest turn, in degrees. 90 forbids turning back. Default 180.
          multipleOf: 45
        strict_headings:
          type: [boolean, 'null']
          description: 'No turning on the spot: the first move has start_heading, and the last goal_heading. Default
            false.'
        distance:
          description: 'What step_cost is paid for. steps (the default): a move. ground: a metre of level distance,
            or a cell''s side on a board that has no placement.'
          anyOf:
          - $ref: '#/components/schemas/Distance'
          - type: 'null'
        slope:
          anyOf:
          - type: array
            items:
              type: array
              items:
                type: number
              minItems: 2
              maxItems: 2
            minItems: 1
            maxItems: 1000
          - type: string
            const: tobler
          - type: 'null'
          description: 'Multiplies a move''s step by a factor for its grade: its rise over its level distance. Pairs
            of a grade and its factor, joined by straight lines; a grade outside them is not allowed. Or tobler,
            the hiking function. It needs heights.'
        jumps:
          type: [array, 'null']
          description: Up to 64 leaps that may be made from any cell, over whatever lies between.
          maxItems: 64
          items:
            $ref: '#/components/schemas/Jump'
        max_jumps:
          type: [integer, 'null']
          minimum: 0
          maximum: 1000000
          description: 'How many jumps a route may make. Default: any number.'
        walk:
          type: [boolean, 'null']
          description: With false there are no moves, only jumps and links, as for a knight. Default true.
      additionalProperties: false
    SmoothLine:
      type: object
      properties:
        points:
          type: array
          description: Some of the route's own cells, to be joined by straight lines.
          items:
            $ref: '#/components/schemas/Point'
        length:
          type: number
          description: 'Of those lines, links aside: in metres if the board has a placement.'
          minimum: 0
        poses:
          type: array
          items:
            $ref: '#/components/schemas/Pose'
          description: 'If included: one for each point, facing along the next line.'
      required: [length, points]
    SnappedPoint:
      type: object
      properties:
        pointer:
          type: string
          description: The point in the request, or in a batch's query, as a JSON Pointer.
        from:
          $ref: '#/components/schemas/Point'
          description: The cell that was given.
        to:
          $ref: '#/components/schemas/Point'
          description: The cell that was used.
      required: [from, pointer, to]
    Solution:
      type: object
      properties:
        warnings:
          type: array
          description: Only if an inline text was read in a way that you may not expect.
          items:
            $ref: '#/components/schemas/ReadWarning'
        snapped:
          type: array
          description: 'With `snap`: the points that were moved.'
          items:
            $ref: '#/components/schemas/SnappedPoint'
        status:
          $ref: '#/components/schemas/SolutionStatus'
          description: 'partial: no goal can be reached, and the route ends on the nearest cell that can.'
        cost:
          type: [number, 'null']
          description: 'The price of the path: an exact integer if every charge is whole. Null if unreachable.'
          minimum: 0
        path:
          type: array
          description: The route, in the path_format asked for. Empty if unreachable.
          items:
            $ref: '#/components/schemas/Point'
        explored_states:
          type: integer
          minimum: 0
          description: How many states were expanded. A state is a cell and what the rules remember.
        end:
          description: The route's last point. Null if unreachable.
          anyOf:
          - $ref: '#/components/schemas/Point'
          - type: 'null'
        moves:
          type: integer
          minimum: 0
          description: Moves made, breaks included.
        turns:
          type: integer
          minimum: 0
          description: Changes of heading, those at either end included.
        waits:
          type: integer
          minimum: 0
          description: Ticks spent waiting.
        breaks:
          type: integer
          minimum: 0
          description: Times that a wall was entered.
        broken_walls:
          type: array
          description: Those walls, in order.
          items:
            $ref: '#/components/schemas/Point'
        links_used:
          type: integer
          minimum: 0
          description: Links taken, which are not among the moves.
        jumps_used:
          type: integer
          minimum: 0
          description: Jumps made, which are not among the moves.
        keys:
          type: array
          description: 'With locks: positions in `locks` of the keys picked up, in that order.'
          items:
            type: integer
            minimum: 0
        end_heading:
          description: The way the agent faces at the end, if any.
          anyOf:
          - $ref: '#/components/schemas/Heading'
          - type: 'null'
        algorithm:
          type: string
          description: The solver that ran.
        optimal:
          type: boolean
          description: Whether that solver guarantees the cheapest route.
        reason:
          $ref: '#/components/schemas/Reason'
          description: Why the status is not solved.
        blocked_via:
          type: array
          description: 'If there are any: positions of the waypoints that cannot be entered.'
          items:
            type: integer
            minimum: 0
        visit_order:
          type: array
          description: 'With via_order best: positions in `via`, as they are visited.'
          items:
            type: integer
            minimum: 0
        legs:
          type: array
          description: 'If included: one for each waypoint, and one for the goal.'
          items:
            $ref: '#/components/schemas/Leg'
        poses:
          type: array
          items:
            $ref: '#/components/schemas/Pose'
          description: 'If included: the centre of each point of `path`, facing along the next move.'
        length:
          type: number
          description: 'With poses: the length of the moves, in metres.'
          minimum: 0
        smooth:
          description: 'If included: the route as straight lines at any angle.'
          $ref: '#/components/schemas/SmoothLine'
        geojson:
          description: 'If included: the route in longitude and latitude.'
          $ref: '#/components/schemas/RouteFeature'
        claimed_cost:
          type: number
          description: An inexact solver's own figure, which may be wrong.
          minimum: 0
        actions:
          type: array
          description: 'If included: what happens at each tick.'
          items:
            $ref: '#/components/schemas/Action'
        breakdown:
          description: 'If included: the cost by what it pays for.'
          $ref: '#/components/schemas/Breakdown'
        explored:
          type: array
          description: 'If included: cells in the order first expanded, at most 1,000,000.'
          items:
            $ref: '#/components/schemas/Point'
        explored_truncated:
          type: boolean
          description: Whether `explored` was cut short.
      required: [algorithm, breaks, broken_walls, cost, end, end_heading, explored_states, jumps_used, links_used,
        moves, optimal, path, status, turns, waits]
    SolutionStatus:
      type: string
      enum: [solved, unreachable, partial]
    SolveJob:
      type: object
      properties:
        job_id:
          type: string
          description: What to ask for the job by.
        state:
          $ref: '#/components/schemas/JobState'
          description: The last three are final.
        kind:
          type: string
          const: solve
          description: The route that its request is for.
        created_at:
          type: [string, 'null']
          format: date-time
          description: When it was accepted. Null if a release that kept no times accepted it.
        started_at:
          type: [string, 'null']
          format: date-time
          description: When a worker first took it up.
        ended_at:
          type: [string, 'null']
          format: date-time
          description: When it was done, failed or was cancelled.
        progress:
          description: How far the job has come.
          $ref: '#/components/schemas/Progress'
        result:
          $ref: '#/components/schemas/Solution'
          description: 'If done: what the route would have replied or, if that is a file, where to get it.'
        warnings:
          type: array
          description: Only if something was left out of its inline board, such as a header.
          items:
            $ref: '#/components/schemas/ReadWarning'
        error:
          description: 'If failed: why.'
          $ref: '#/components/schemas/Problem'
        next:
          type: [string, 'null']
          description: 'If done, and `limit` was given: the path and query of the next slice.'
      required: [created_at, ended_at, job_id, kind, progress, started_at, state]
    SolveJobRequest:
      type: object
      properties:
        kind:
          type: string
          const: solve
          description: The route that the request is for.
        request:
          $ref: '#/components/schemas/SolveRequest'
          description: A body for that route. A job's limits on timeout_ms and queries apply.
      required: [kind, request]
      additionalProperties: false
    SolveRequest:
      type: object
      properties:
        board:
          description: Rows of numbers, rows as strings, or one text with line breaks.
          anyOf:
          - $ref: '#/components/schemas/Cells'
          - type: 'null'
        cell_values:
          description: 'walls (the default): 0 is open and 1 a wall. walkable: 1 is open and 0 a wall. weights:
            above 0 is a weight, below 0 a wall. heights: a number is the height of an open cell.'
          anyOf:
          - $ref: '#/components/schemas/CellValues'
          - type: 'null'
        legend:
          description: What each symbol means. It is looked at before cell_values and the default legend.
          anyOf:
          - $ref: '#/components/schemas/Legend'
          - type: 'null'
        resolution:
          type: [number, 'null']
          description: The side of a cell, in metres. It places the board, or replaces the file's own.
          exclusiveMinimum: 0
        origin:
          type: [array, 'null']
          items:
            type: number
          minItems: 3
          maxItems: 3
          description: 'x, y and yaw of the bottom-left corner. Default: the file''s own, or else 0, 0, 0.'
        heights:
          anyOf:
          - type: array
            items:
              type: array
              items:
                type: [number, 'null']
          - type: string
          - type: 'null'
          description: 'For slope: rows of numbers in the board''s shape, or the id of a stored board that has heights.
            They are in the unit of resolution. A cell that cannot be entered may have null.'
        board_id:
          type: [string, 'null']
          description: A stored board, in place of board and the fields that say how to read it.
        timeout_ms:
          type: [integer, 'null']
          minimum: 1
          description: One deadline for the whole request. Default 10,000; for a job, its limit.
        terrain:
          description: A change to every cell of each named terrain, made before edits.
          anyOf:
          - $ref: '#/components/schemas/Terrain'
          - type: 'null'
        edits:
          type: [array, 'null']
          description: Changes to cells and rectangles, for this request only. Later ones win.
          items:
            $ref: '#/components/schemas/Edit'
        links:
          type: [array, 'null']
          description: Ways between cells that are not neighbours. Taking one is optional.
          items:
            $ref: '#/components/schemas/Link'
        closures:
          type: [array, 'null']
          description: Cells that the agent may not be on at some ticks. The route may wait.
          items:
            $ref: '#/components/schemas/Closure'
        locks:
          type: [array, 'null']
          description: Up to 16 keys, and the doors that they open.
          maxItems: 16
          items:
            $ref: '#/components/schemas/Lock'
        preset:
          description: A named set of rules.
          anyOf:
          - $ref: '#/components/schemas/PresetName'
          - type: 'null'
        rules:
          description: Each key replaces the preset's.
          anyOf:
          - $ref: '#/components/schemas/Rules'
          - type: 'null'
        start_heading:
          description: The way the agent faces at the start. Needs a turn_cost above 0, a max_turn_angle under 180,
            or strict_headings.
          anyOf:
          - $ref: '#/components/schemas/Heading'
          - type: 'null'
        snap:
          type: [number, 'null']
          description: A start, goal, waypoint, source or target that is not open to the agent moves to the nearest
            cell that is, by steps that stay within this distance and go into no wall. A solve's lone goal takes
            the nearest that a route can end on. In metres on a board that has a placement, and otherwise in cells.
          minimum: 0
        start:
          anyOf:
          - $ref: '#/components/schemas/Point'
          - $ref: '#/components/schemas/Pose'
          - type: 'null'
          description: '[row, col], or x and y in metres, perhaps with a yaw. Default: the S mark, else the top
            left.'
        goal:
          anyOf:
          - $ref: '#/components/schemas/Point'
          - $ref: '#/components/schemas/Pose'
          - type: 'null'
          description: '[row, col], or x and y in metres, perhaps with a yaw. Default: the G or E marks, else the
            bottom right.'
        starts:
          description: In place of start. The route begins on whichever of its open cells is the cheapest.
          anyOf:
          - $ref: '#/components/schemas/Area'
          - type: 'null'
        goals:
          description: Several goals, of which the cheapest to reach wins.
          anyOf:
          - $ref: '#/components/schemas/Area'
          - type: 'null'
        via:
          type: [array, 'null']
          description: Points to pass on the way.
          items:
            $ref: '#/components/schemas/Location'
        via_order:
          description: 'given (the default), or best: the cheapest order, for up to 15 waypoints.'
          anyOf:
          - $ref: '#/components/schemas/ViaOrder'
          - type: 'null'
        goal_heading:
          description: The way the agent must face at the end. Needs a turn_cost above 0, a max_turn_angle under
            180, or strict_headings.
          anyOf:
          - $ref: '#/components/schemas/Heading'
          - type: 'null'
        avoid:
          type: [array, 'null']
          description: Agents under way. The route may wait, and never shares a cell with one or swaps cells with
            one.
          items:
            $ref: '#/components/schemas/MovingAgent'
        if_unreachable:
          description: 'report (the default), or nearest: end on the reachable open cell nearest to a goal.'
          anyOf:
          - $ref: '#/components/schemas/IfUnreachable'
          - type: 'null'
        algorithm:
          description: 'Default auto: the fastest exact solver for the rules.'
          anyOf:
          - $ref: '#/components/schemas/AlgorithmName'
          - type: 'null'
        path_format:
          description: 'cells (the default): a point per tick. corners: the ends and the turns. none: no points.'
          anyOf:
          - $ref: '#/components/schemas/PathFormat'
          - type: 'null'
        include:
          type: [array, 'null']
          description: Further fields for the reply.
          items:
            $ref: '#/components/schemas/Extra'
      additionalProperties: false
    StoredBoard:
      type: object
      properties:
        board_id:
          type: string
          description: A hash of all that the board holds.
        rows:
          type: integer
          minimum: 0
          description: The height, in cells.
        cols:
          type: integer
          minimum: 0
          description: The width, in cells.
        open_cells:
          type: integer
          minimum: 0
          description: How many cells are neither wall nor solid.
        format:
          $ref: '#/components/schemas/FileFormat'
          description: 'The kind of file that it was read from: json if it came from a base.'
        resolution:
          type: number
          description: The side of a cell, if the board has a placement.
        origin:
          type: array
          items:
            type: number
          description: '[x, y, yaw] of the bottom-left corner, if the board has a placement.'
        start_marks:
          type: array
          description: The cells marked S.
          items:
            $ref: '#/components/schemas/Point'
        goal_marks:
          type: array
          description: The cells marked G or E.
          items:
            $ref: '#/components/schemas/Point'
        terrain_counts:
          $ref: '#/components/schemas/TerrainCounts'
          description: How many cells each terrain has.
        crs:
          type: string
          description: A raster's coordinate reference system, such as EPSG:32633 or as WKT, if it has one.
        transform:
          type: array
          items:
            type: number
          description: 'If a raster has a crs, or its cells are not exact squares: a to f in its own coordinates,
            where x = a col + b row + c and y = d col + e row + f at a cell''s top-left corner.'
        distorted:
          type: boolean
          description: Present, and true, if its cells are oblong, in degrees or stretched. Points, resolution and
            origin are then in the raster's own coordinates, and a request must name rules.distance.
        max_breaks:
          type: integer
          minimum: 0
          description: The K of a judge's first line, if any. The wall-break presets apply it.
        has_heights:
          type: boolean
          description: Present, and true, if the board has heights.
        board:
          $ref: '#/components/schemas/Cells'
          description: 'If included: the cells, to be read by `cell_values` and `legend`.'
        cell_values:
          $ref: '#/components/schemas/CellValues'
          description: 'If included: what the numbers in `board` mean.'
        legend:
          $ref: '#/components/schemas/Legend'
          description: 'If included: what the symbols in `board` mean.'
        heights:
          type: array
          items:
            type: array
            items:
              type: [number, 'null']
          description: 'If included, and the board has them: null for a cell with none.'
      required: [board_id, cols, format, goal_marks, open_cells, rows, start_marks, terrain_counts]
    Terrain:
      type: object
      additionalProperties:
        anyOf:
        - $ref: '#/components/schemas/CellMeaning'
        - type: 'null'
    TerrainCounts:
      type: object
      additionalProperties:
        type: integer
    TimedSolution:
      type: object
      properties:
        warnings:
          type: array
          description: Only if an inline text was read in a way that you may not expect.
          items:
            $ref: '#/components/schemas/ReadWarning'
        snapped:
          type: array
          description: 'With `snap`: the points that were moved.'
          items:
            $ref: '#/components/schemas/SnappedPoint'
        status:
          $ref: '#/components/schemas/SolutionStatus'
          description: 'partial: no goal can be reached, and the route ends on the nearest cell that can.'
        cost:
          type: [number, 'null']
          description: 'The price of the path: an exact integer if every charge is whole. Null if unreachable.'
          minimum: 0
        path:
          type: array
          description: The route, in the path_format asked for. Empty if unreachable.
          items:
            $ref: '#/components/schemas/Point'
        explored_states:
          type: integer
          minimum: 0
          description: How many states were expanded. A state is a cell and what the rules remember.
        end:
          description: The route's last point. Null if unreachable.
          anyOf:
          - $ref: '#/components/schemas/Point'
          - type: 'null'
        moves:
          type: integer
          minimum: 0
          description: Moves made, breaks included.
        turns:
          type: integer
          minimum: 0
          description: Changes of heading, those at either end included.
        waits:
          type: integer
          minimum: 0
          description: Ticks spent waiting.
        breaks:
          type: integer
          minimum: 0
          description: Times that a wall was entered.
        broken_walls:
          type: array
          description: Those walls, in order.
          items:
            $ref: '#/components/schemas/Point'
        links_used:
          type: integer
          minimum: 0
          description: Links taken, which are not among the moves.
        jumps_used:
          type: integer
          minimum: 0
          description: Jumps made, which are not among the moves.
        keys:
          type: array
          description: 'With locks: positions in `locks` of the keys picked up, in that order.'
          items:
            type: integer
            minimum: 0
        end_heading:
          description: The way the agent faces at the end, if any.
          anyOf:
          - $ref: '#/components/schemas/Heading'
          - type: 'null'
        algorithm:
          type: string
          description: The solver that ran.
        optimal:
          type: boolean
          description: Whether that solver guarantees the cheapest route.
        reason:
          $ref: '#/components/schemas/Reason'
          description: Why the status is not solved.
        blocked_via:
          type: array
          description: 'If there are any: positions of the waypoints that cannot be entered.'
          items:
            type: integer
            minimum: 0
        visit_order:
          type: array
          description: 'With via_order best: positions in `via`, as they are visited.'
          items:
            type: integer
            minimum: 0
        legs:
          type: array
          description: 'If included: one for each waypoint, and one for the goal.'
          items:
            $ref: '#/components/schemas/Leg'
        poses:
          type: array
          items:
            $ref: '#/components/schemas/Pose'
          description: 'If included: the centre of each point of `path`, facing along the next move.'
        length:
          type: number
          description: 'With poses: the length of the moves, in metres.'
          minimum: 0
        smooth:
          description: 'If included: the route as straight lines at any angle.'
          $ref: '#/components/schemas/SmoothLine'
        geojson:
          description: 'If included: the route in longitude and latitude.'
          $ref: '#/components/schemas/RouteFeature'
        claimed_cost:
          type: number
          description: An inexact solver's own figure, which may be wrong.
          minimum: 0
        actions:
          type: array
          description: 'If included: what happens at each tick.'
          items:
            $ref: '#/components/schemas/Action'
        breakdown:
          description: 'If included: the cost by what it pays for.'
          $ref: '#/components/schemas/Breakdown'
        explored:
          type: array
          description: 'If included: cells in the order first expanded, at most 1,000,000.'
          items:
            $ref: '#/components/schemas/Point'
        explored_truncated:
          type: boolean
          description: Whether `explored` was cut short.
        elapsed_ms:
          type: number
          description: How long this algorithm took.
          minimum: 0
      required: [algorithm, breaks, broken_walls, cost, elapsed_ms, end, end_heading, explored_states, jumps_used,
        links_used, moves, optimal, path, status, turns, waits]
    Unreadable:
      type: object
      properties:
        id:
          type: string
          description: The id of the board or the job.
        error:
          description: Whether it is damaged or of a newer format, and what to do.
          $ref: '#/components/schemas/Problem'
      required: [error, id]
    UploadedBoard:
      type: object
      properties:
        board_id:
          type: string
          description: A hash of all that the board holds.
        rows:
          type: integer
          minimum: 0
          description: The height, in cells.
        cols:
          type: integer
          minimum: 0
          description: The width, in cells.
        open_cells:
          type: integer
          minimum: 0
          description: How many cells are neither wall nor solid.
        format:
          $ref: '#/components/schemas/FileFormat'
          description: 'The kind of file that it was read from: json if it came from a base.'
        resolution:
          type: number
          description: The side of a cell, if the board has a placement.
        origin:
          type: array
          items:
            type: number
          description: '[x, y, yaw] of the bottom-left corner, if the board has a placement.'
        start_marks:
          type: array
          description: The cells marked S.
          items:
            $ref: '#/components/schemas/Point'
        goal_marks:
          type: array
          description: The cells marked G or E.
          items:
            $ref: '#/components/schemas/Point'
        terrain_counts:
          $ref: '#/components/schemas/TerrainCounts'
          description: How many cells each terrain has.
        crs:
          type: string
          description: A raster's coordinate reference system, such as EPSG:32633 or as WKT, if it has one.
        transform:
          type: array
          items:
            type: number
          description: 'If a raster has a crs, or its cells are not exact squares: a to f in its own coordinates,
            where x = a col + b row + c and y = d col + e row + f at a cell''s top-left corner.'
        distorted:
          type: boolean
          description: Present, and true, if its cells are oblong, in degrees or stretched. Points, resolution and
            origin are then in the raster's own coordinates, and a request must name rules.distance.
        max_breaks:
          type: integer
          minimum: 0
          description: The K of a judge's first line, if any. The wall-break presets apply it.
        has_heights:
          type: boolean
          description: Present, and true, if the board has heights.
        board:
          $ref: '#/components/schemas/Cells'
          description: 'If included: the cells, to be read by `cell_values` and `legend`.'
        cell_values:
          $ref: '#/components/schemas/CellValues'
          description: 'If included: what the numbers in `board` mean.'
        legend:
          $ref: '#/components/schemas/Legend'
          description: 'If included: what the symbols in `board` mean.'
        heights:
          type: array
          items:
            type: array
            items:
              type: [number, 'null']
          description: 'If included, and the board has them: null for a cell with none.'
        warnings:
          type: array
          description: What was left out of the board, such as a header.
          items:
            $ref: '#/components/schemas/ReadWarning'
      required: [board_id, cols, format, goal_marks, open_cells, rows, start_marks, terrain_counts, warnings]
    Verdict:
      type: object
      properties:
        warnings:
          type: array
          description: Only if an inline text was read in a way that you may not expect.
          items:
            $ref: '#/components/schemas/ReadWarning'
        snapped:
          type: array
          description: 'With `snap`: the points that were moved.'
          items:
            $ref: '#/components/schemas/SnappedPoint'
        valid:
          type: boolean
          description: Whether the path obeys the rules.
        cost:
          type: [number, 'null']
          description: Its price. Null if it is not valid.
          minimum: 0
        best_cost:
          type: [number, 'null']
          description: The price of the cheapest route. Null if there is none.
          minimum: 0
        is_cheapest:
          type: boolean
          description: Whether the path is valid and none is cheaper.
        violation:
          description: Null if the path is valid.
          anyOf:
          - $ref: '#/components/schemas/Violation'
          - type: 'null'
      required: [best_cost, cost, is_cheapest, valid, violation]
    VerifyRequest:
      type: object
      properties:
        board:
          description: Rows of numbers, rows as strings, or one text with line breaks.
          anyOf:
          - $ref: '#/components/schemas/Cells'
          - type: 'null'
        cell_values:
          description: 'walls (the default): 0 is open and 1 a wall. walkable: 1 is open and 0 a wall. weights:
            above 0 is a weight, below 0 a wall. heights: a number is the height of an open cell.'
          anyOf:
          - $ref: '#/components/schemas/CellValues'
          - type: 'null'
        legend:
          description: What each symbol means. It is looked at before cell_values and the default legend.
          anyOf:
          - $ref: '#/components/schemas/Legend'
          - type: 'null'
        resolution:
          type: [number, 'null']
          description: The side of a cell, in metres. It places the board, or replaces the file's own.
          exclusiveMinimum: 0
        origin:
          type: [array, 'null']
          items:
            type: number
          minItems: 3
          maxItems: 3
          description: 'x, y and yaw of the bottom-left corner. Default: the file''s own, or else 0, 0, 0.'
        heights:
          anyOf:
          - type: array
            items:
              type: array
              items:
                type: [number, 'null']
          - type: string
          - type: 'null'
          description: 'For slope: rows of numbers in the board''s shape, or the id of a stored board that has heights.
            They are in the unit of resolution. A cell that cannot be entered may have null.'
        board_id:
          type: [string, 'null']
          description: A stored board, in place of board and the fields that say how to read it.
        timeout_ms:
          type: [integer, 'null']
          minimum: 1
          description: One deadline for the whole request. Default 10,000; for a job, its limit.
        terrain:
          description: A change to every cell of each named terrain, made before edits.
          anyOf:
          - $ref: '#/components/schemas/Terrain'
          - type: 'null'
        edits:
          type: [array, 'null']
          description: Changes to cells and rectangles, for this request only. Later ones win.
          items:
            $ref: '#/components/schemas/Edit'
        links:
          type: [array, 'null']
          description: Ways between cells that are not neighbours. Taking one is optional.
          items:
            $ref: '#/components/schemas/Link'
        closures:
          type: [array, 'null']
          description: Cells that the agent may not be on at some ticks. The route may wait.
          items:
            $ref: '#/components/schemas/Closure'
        locks:
          type: [array, 'null']
          description: Up to 16 keys, and the doors that they open.
          maxItems: 16
          items:
            $ref: '#/components/schemas/Lock'
        preset:
          description: A named set of rules.
          anyOf:
          - $ref: '#/components/schemas/PresetName'
          - type: 'null'
        rules:
          description: Each key replaces the preset's.
          anyOf:
          - $ref: '#/components/schemas/Rules'
          - type: 'null'
        start_heading:
          description: The way the agent faces at the start. Needs a turn_cost above 0, a max_turn_angle under 180,
            or strict_headings.
          anyOf:
          - $ref: '#/components/schemas/Heading'
          - type: 'null'
        snap:
          type: [number, 'null']
          description: A start, goal, waypoint, source or target that is not open to the agent moves to the nearest
            cell that is, by steps that stay within this distance and go into no wall. A solve's lone goal takes
            the nearest that a route can end on. In metres on a board that has a placement, and otherwise in cells.
          minimum: 0
        start:
          anyOf:
          - $ref: '#/components/schemas/Point'
          - $ref: '#/components/schemas/Pose'
          - type: 'null'
          description: '[row, col], or x and y in metres, perhaps with a yaw. Default: the S mark, else the top
            left.'
        goal:
          anyOf:
          - $ref: '#/components/schemas/Point'
          - $ref: '#/components/schemas/Pose'
          - type: 'null'
          description: '[row, col], or x and y in metres, perhaps with a yaw. Default: the G or E marks, else the
            bottom right.'
        starts:
          description: In place of start. The route begins on whichever of its open cells is the cheapest.
          anyOf:
          - $ref: '#/components/schemas/Area'
          - type: 'null'
        goals:
          description: Several goals, of which the cheapest to reach wins.
          anyOf:
          - $ref: '#/components/schemas/Area'
          - type: 'null'
        via:
          type: [array, 'null']
          description: Points to pass on the way.
          items:
            $ref: '#/components/schemas/Location'
        via_order:
          description: 'given (the default), or best: the cheapest order, for up to 15 waypoints.'
          anyOf:
          - $ref: '#/components/schemas/ViaOrder'
          - type: 'null'
        goal_heading:
          description: The way the agent must face at the end. Needs a turn_cost above 0, a max_turn_angle under
            180, or strict_headings.
          anyOf:
          - $ref: '#/components/schemas/Heading'
          - type: 'null'
        avoid:
          type: [array, 'null']
          description: Agents under way. The route may wait, and never shares a cell with one or swaps cells with
            one.
          items:
            $ref: '#/components/schemas/MovingAgent'
        if_unreachable:
          description: 'report (the default), or nearest: end on the reachable open cell nearest to a goal.'
          anyOf:
          - $ref: '#/components/schemas/IfUnreachable'
          - type: 'null'
        algorithm:
          description: 'Default auto: the fastest exact solver for the rules.'
          anyOf:
          - $ref: '#/components/schemas/AlgorithmName'
          - type: 'null'
        path_format:
          description: 'cells (the default): a point per tick. corners: the ends and the turns. none: no points.'
          anyOf:
          - $ref: '#/components/schemas/PathFormat'
          - type: 'null'
        include:
          type: [array, 'null']
          description: Further fields for the reply.
          items:
            $ref: '#/components/schemas/Extra'
        path:
          type: array
          description: One point per tick, so a wait repeats a point; or its corners, with path_format corners.
          items:
            $ref: '#/components/schemas/Location'
      required: [path]
      additionalProperties: false
    ViaOrder:
      type: string
      enum: [given, best]
    Violation:
      type: object
      properties:
        index:
          type: integer
          minimum: 0
          description: The position in the path of the first point at fault.
        detail:
          type: string
          description: The rule that it breaks.
      required: [detail, index]
    WeightedCell:
      type: object
      properties:
        weight:
          type: number
          minimum: 0
        exits:
          $ref: '#/components/schemas/Exits'
      additionalProperties: false
      minProperties: 1
    Weighting:
      type: string
      enum: [entered, mean, visited]
  securitySchemes:
    bearerKey:
      type: http
      scheme: bearer
      description: Needed where GRIDROUTE_API_KEYS is set. A key sees only its owner's boards and jobs.
